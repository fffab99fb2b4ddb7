"""The authors' notes: finding them in an archive, cutting them by version, and reading what they say."""
