"""Stored releases, and each result that is computed from them."""
