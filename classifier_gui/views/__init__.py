"""The tabs, and the widgets that show blocks."""
