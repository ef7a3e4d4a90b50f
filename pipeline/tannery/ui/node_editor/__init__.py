"""The Node editor: assets, their levels of detail and their problems."""
