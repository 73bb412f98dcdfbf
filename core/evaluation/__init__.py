"""Judging a fit: splits, scores, the decision rule, metrics and curves."""
