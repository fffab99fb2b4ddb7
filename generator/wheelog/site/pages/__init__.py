"""The pages and the feed of a package's folder."""
