"""The lesson panel, and the dialogs in which a lesson is written."""
