"""Dialogs. None blocks: each opens with `open()` and acts when it is accepted."""
