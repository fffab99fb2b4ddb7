"""Lock files of every tool, read into one shape. They are untrusted: nothing that they name is contacted."""
