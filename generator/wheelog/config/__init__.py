"""Every option, and the files that users give: mkdocs.yml, requirement files and lock files."""
