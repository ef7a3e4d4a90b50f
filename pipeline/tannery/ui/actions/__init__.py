"""What the commands do. Each asks what it needs, and calls the pipeline."""
