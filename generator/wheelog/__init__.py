"""See what really changed between the releases of a Python package.

The stable interface is the command line, its JSON and the generated URLs. Submodules are internal.
"""

__all__ = ["__version__"]

__version__ = "0.1.0"
