"""Reading one Python file. Nothing here knows of other files, and no code is ever run."""
