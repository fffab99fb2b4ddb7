"""Where a body of code uses other packages. The code is parsed, and never run."""
