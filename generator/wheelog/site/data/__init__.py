"""All the data that the browser's scripts read."""
