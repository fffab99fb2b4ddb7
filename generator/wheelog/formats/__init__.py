"""Answers as text, JSON, Markdown and patches."""
