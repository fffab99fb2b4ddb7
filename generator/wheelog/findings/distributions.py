"""Which requirement may provide an import name. Nothing is installed, so only the names can tell."""

import re
import sys
from collections import defaultdict
from collections.abc import Callable
from functools import cache, lru_cache

# The standard library of any Python, since a release is not written for the one that runs wheelog.
_OF_OTHER_PYTHONS = """
    __main__ annotationlib compression profiling test _interpreters _pyrepl _colorize _zstd
    aifc asynchat asyncore audioop binhex cgi cgitb chunk crypt distutils dummy_threading formatter imghdr imp
    lib2to3 macpath mailcap msilib nis nntplib ossaudiodev parser pipes smtpd sndhdr spwd sre_compile
    sre_constants sre_parse sunau symbol telnetlib uu xdrlib
    __builtin__ _winreg BaseHTTPServer CGIHTTPServer ConfigParser Cookie HTMLParser Queue SimpleHTTPServer
    SimpleXMLRPCServer SocketServer StringIO Tkinter UserDict UserList UserString anydbm cPickle cStringIO
    commands cookielib copy_reg dummy_thread exceptions htmlentitydefs httplib md5 mimetools new repr rfc822
    robotparser sets sgmllib sha thread urllib2 urlparse xmlrpclib
"""
STANDARD = sys.stdlib_module_names | set(_OF_OTHER_PYTHONS.split())
# Well-known import names that are no part of their distribution's name.
_PROVIDERS = {
    "bs4": "beautifulsoup",
    "bson": "pymongo",
    "cv2": "opencv",
    "fitz": "pymupdf",
    "gi": "pygobject",
    "google": "protobuf",
    "gridfs": "pymongo",
    "mpltoolkits": "matplotlib",
    "mysqldb": "mysql",
    "pkgresources": "setuptools",
    "pylab": "matplotlib",
    "pythoncom": "pywin32",
    "pywintypes": "pywin32",
    "skimage": "scikitimage",
    "sklearn": "scikitlearn",
    "win32api": "pywin32",
    "win32com": "pywin32",
    "win32con": "pywin32",
}
_LONGEST_NAME = 50  # characters that are compared


@lru_cache(maxsize=8)
def providers_among(distributions: frozenset[str]) -> Callable[[str], set[str]]:
    """Generous: `yaml` in PyYAML, `dateutil` in python-dateutil, `_cffi_backend` from cffi."""
    named: dict[str, set[str]] = defaultdict(set)
    holding: dict[str, set[str]] = defaultdict(set)
    for distribution in distributions:
        whole = _squashed(distribution)
        named[whole].add(distribution)
        for part in (whole, *_parts(whole), *distribution.split("-")):
            holding[part].add(distribution)

    @cache
    def providers(import_name: str) -> set[str]:
        name = _squashed(import_name)
        within = (named[part] for part in _parts(name) if part in named)
        return holding.get(name, set()).union(holding.get(_PROVIDERS.get(name, name), ()), *within)

    return providers


def _parts(name: str) -> list[str]:
    """Each run of three or more characters."""
    return [name[start:end] for end in range(3, len(name) + 1) for start in range(end - 2)]


def _squashed(name: str) -> str:
    return re.sub(r"[-_.]", "", name.lower())[:_LONGEST_NAME]
