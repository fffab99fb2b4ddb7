"""What a set of upgrades changes, and who uses it."""
