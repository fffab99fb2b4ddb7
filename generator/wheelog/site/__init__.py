"""The generated changelog, the built site and the publishing scaffold. Start with `pipeline.py`."""
