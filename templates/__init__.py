"""Page templates, browser code and the files that `wheelog init` writes."""
