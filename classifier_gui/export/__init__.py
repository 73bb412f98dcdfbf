"""Figures and reports as files: the part of exporting that needs Qt."""
