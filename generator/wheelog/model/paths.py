"""What stays the same of a file's path, however a release is packed."""

import re

_ABI_TAG = re.compile(r"\.(?:cpython-|pypy|graalpy|cp\d|abi3)[\w-]*(?=\.(?:so|pyd)$)")
# auditwheel and delvewheel put a hash in the name of each library that they bundle.
_BUNDLED = re.compile(r"((?:^|/)[^/]*\.libs/(?=[^/]*$)[^/]+?)(?:-r\d+)?-[0-9a-f]{8}[^/]*$")
_TEST_OR_EXAMPLE = re.compile(r"(^|/)(tests?|testing|examples?|docs?)/|(^|/)(test_|conftest|tests\.py$)")
_VENDORED = re.compile(r"/_?(vendor(ed)?|third_?party|extern|packages)/")


def is_test_or_example(path: str) -> bool:
    """Tell by its path whether a file is a test, a test helper, an example or documentation."""
    return bool(_TEST_OR_EXAMPLE.search(path))


def is_vendored(path: str) -> bool:
    """Tell by its path whether a file is a copy from another project."""
    return bool(_VENDORED.search(path))


def installed_path(path: str) -> str:
    """Return the path at which the file is installed, whichever way it was packed."""
    return re.sub(r"^(?:src/|lib/|[^/]+\.data/(?:purelib|platlib)/)", "", path)


def role_of(path: str) -> str:
    """Return a key that one file keeps under another ABI tag, and between an sdist and a wheel."""
    path = _BUNDLED.sub(r"\1", _ABI_TAG.sub("", installed_path(path)))
    if re.fullmatch(r"PKG-INFO|[^/]+\.dist-info/METADATA", path):
        return "/metadata"
    return re.sub(r"^[^/]+\.(?:egg|dist)-info/(?=entry_points|top_level)", "/", path)
