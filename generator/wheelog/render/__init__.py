"""Comparisons and histories as text, Markdown, HTML and JSON."""
