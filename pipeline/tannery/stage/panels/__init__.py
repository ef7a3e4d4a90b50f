"""The panels around the Stage's viewport."""
