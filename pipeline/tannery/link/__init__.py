"""What joins Tannery to running programs: the live link, and watching a project for changes."""
