"""Rolling, switching and breeding DNAs."""
