"""The review of a lock-file upgrade, as text, Markdown, JSON and annotations."""
