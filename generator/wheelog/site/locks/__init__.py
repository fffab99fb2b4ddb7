"""The site of a lock file: the report of `outdated` as its home page, and each package from its pin on."""
