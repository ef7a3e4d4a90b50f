"""Proving a config, and showing what a change of rules alters."""
