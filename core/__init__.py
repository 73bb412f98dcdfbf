"""The statistics of Classifier Lab. Nothing here imports Qt."""

__version__ = "0.1.0"
