"""The Wolfskin editor."""
