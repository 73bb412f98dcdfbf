"""Projects on disk: plain JSON and Parquet, checked as they are read and never executed."""
