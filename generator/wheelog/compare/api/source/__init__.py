"""What one module's text says, whatever release it is in."""
