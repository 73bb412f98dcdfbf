"""Times Classifier Lab beside its peers: `python -m tests.benchmarks --help`."""
