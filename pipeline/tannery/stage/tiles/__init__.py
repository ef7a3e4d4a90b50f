"""Levels on the Stage: drawing, editing and play-testing."""
