"""A user who does things at random, with the screen checked after each: `python -m tests.gui.wander --help`."""
