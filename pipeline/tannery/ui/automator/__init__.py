"""The Automator's window."""
