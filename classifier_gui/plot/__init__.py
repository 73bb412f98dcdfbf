"""The one renderer of figures, for the screen and for files."""
