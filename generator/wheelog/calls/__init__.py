"""The graph of calls within one release, and what changed beneath a definition."""
