"""The window and the command line of Classifier Lab."""
