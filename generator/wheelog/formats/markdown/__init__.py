"""Markdown from templates, with diffs as fences and as finished HTML."""
