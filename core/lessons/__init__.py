"""Lessons: steps that set the window to a state, explain it, and ask about it."""
