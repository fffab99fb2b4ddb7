"""What happened to a path, a line or a word over all releases."""
