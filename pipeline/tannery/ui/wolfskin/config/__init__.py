"""The page of a config, with a tab for each of its sections."""
