"""Pieces of figures that several results share."""
