"""The frozen values that pass between layers, and the errors. No input or output."""
