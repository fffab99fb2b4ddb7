"""The public API, read from syntax trees: no code of a release ever runs."""
