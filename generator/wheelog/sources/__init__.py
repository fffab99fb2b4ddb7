"""Where releases come from, which file stands for each, and what is inside it."""
