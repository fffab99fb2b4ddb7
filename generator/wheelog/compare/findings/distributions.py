"""Which requirement may provide an import name. Nothing is installed, so only the names can tell."""

import re
import sys
from functools import lru_cache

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


@lru_cache(maxsize=2**14)
def may_provide(distribution: str, import_name: str) -> bool:
    """Generous: `yaml` in PyYAML, `dateutil` in python-dateutil, `_cffi_backend` from cffi."""
    whole, name = _squashed(distribution), _squashed(import_name)
    shorter, longer = sorted((whole, name), key=len)
    return (
        name in distribution.split("-")
        or (len(shorter) > 2 and shorter in longer)
        or _PROVIDERS.get(name, " ") in whole
    )


@lru_cache(maxsize=2**10)
def any_provides(distributions: frozenset[str], import_name: str) -> bool:
    return any(may_provide(distribution, import_name) for distribution in distributions)


def _squashed(name: str) -> str:
    return re.sub(r"[-_.]", "", name.lower())
