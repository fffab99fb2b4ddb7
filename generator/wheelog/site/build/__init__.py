"""Folders on disk: writing them safely, and running MkDocs over them."""
