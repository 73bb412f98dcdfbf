"""Scoring new rows with a fitted model, and writing the results to files."""
