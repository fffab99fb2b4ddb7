"""Folders on disk: the generated changelog, the built site and the publishing scaffold."""
