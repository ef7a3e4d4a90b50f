"""The level editor: its menu and panel, and the Place and Objects modes."""
