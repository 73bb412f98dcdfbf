"""Projects on disk: plain JSON and Parquet, checked as they are read and never executed."""

SUFFIX = ".clab"  # Here, so that the start screen can know it without loading Arrow.
