"""See what really changed between the releases of a Python package.

The stable interface is what `__all__` names, the command line, its JSON and the generated URLs.
Submodules are internal.
"""

from typing import TYPE_CHECKING

from wheelog.model.errors import WheelogError

__all__ = ["WheelogError", "__version__", "diff", "log", "outdated", "releases", "review"]

__version__ = "0.1.0"

if TYPE_CHECKING:
    from wheelog.library import diff, log, outdated, releases, review
else:
    # Every run of the command, and of MkDocs, imports this module. So the rest loads on first use.
    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module 'wheelog' has no attribute {name!r}")
        from wheelog import library

        return getattr(library, name)

    def __dir__() -> list[str]:
        return __all__
