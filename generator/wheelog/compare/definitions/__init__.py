"""Changes below the file: which definitions changed, and which code moved."""
