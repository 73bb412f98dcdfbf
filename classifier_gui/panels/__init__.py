"""The parts of the window that surround the tabs."""
