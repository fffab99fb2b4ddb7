"""What the running Python's own standard library holds. Nothing else is ever imported."""

import sys
import typing
from functools import lru_cache
from importlib import import_module
from types import ModuleType

# A release chooses what is asked for, so only modules whose import has no effect are on this list.
_INERT = frozenset(
    """abc argparse array ast asyncio asyncio.events asyncio.protocols asyncio.transports bdb builtins bz2
    calendar cmd code codecs collections collections.abc concurrent.futures configparser contextlib
    contextvars csv ctypes dataclasses datetime decimal difflib doctest email.errors email.generator
    email.message email.mime.base email.mime.multipart email.mime.text email.parser email.policy enum errno
    fractions ftplib functools gettext graphlib gzip html.parser http http.client http.cookiejar http.cookies
    http.server imaplib importlib.abc importlib.machinery importlib.metadata inspect io ipaddress itertools
    json json.decoder json.encoder logging logging.config logging.handlers lzma mailbox math mimetypes mmap
    multiprocessing multiprocessing.managers multiprocessing.pool numbers operator optparse os os.path pathlib
    pickle pprint queue random re reprlib sched select selectors shelve shlex shutil smtplib socket
    socketserver sqlite3 ssl stat string struct subprocess tarfile tempfile textwrap threading time tokenize
    traceback types typing unittest unittest.case unittest.mock urllib.error urllib.parse urllib.request uuid
    warnings weakref wsgiref.handlers wsgiref.headers wsgiref.simple_server xml.dom.minidom
    xml.etree.ElementTree xml.sax xml.sax.handler xml.sax.saxutils xmlrpc.client xmlrpc.server zipfile
    zoneinfo""".split()  # noqa: SIM905
)
MODULE_ATTRIBUTES = frozenset({*dir(ModuleType), *vars(ModuleType("")), "__file__"})
_STAND_INS = {"typing.NamedTuple": tuple, "typing.TypedDict": dict}


def _namespace(module: str) -> dict[str, object] | None:
    try:
        return vars(import_module(module)) if module in _INERT else None
    except ImportError:  # this Python was built without it
        return None


def star_names(module: str) -> list[str] | None:
    names = _namespace(module)
    if names is None:
        return None
    listed = typing.cast(list[str] | None, names.get("__all__"))
    return listed or [name for name in names if not name.startswith("_")]


@lru_cache(maxsize=2**10)
def find_class(dotted: str) -> type | None:
    module, _, name = dotted.replace("typing_extensions.", "typing.").rpartition(".")
    found = _STAND_INS.get(f"{module}.{name}") or (_namespace(module) or {}).get(name)
    found = typing.get_origin(found) or found  # typing.Dict stands for dict
    return found if isinstance(found, type) else None


def ancestors(dotted: str) -> list[type]:
    """The class and its bases, but for `object`."""
    return list((find_class(dotted) or object).__mro__[:-1])


@lru_cache(maxsize=2**10)
def member_names(dotted: str) -> frozenset[str]:
    """With the names that its constructor mentions, among which are those that it sets."""
    names: set[str] = set()
    for base in (*ancestors(dotted), object):
        names.update(vars(base))
        if code := getattr(vars(base).get("__init__"), "__code__", None):
            names.update(code.co_names)
    return frozenset(names)


def is_standard(module: str) -> bool:
    return module.partition(".")[0] in sys.stdlib_module_names or module == "typing_extensions"


def is_builtin(name: str) -> bool:
    return name in (_namespace("builtins") or ())
