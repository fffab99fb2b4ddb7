"""Prints, as JSON, what the standard library of the Python that runs this file holds. It needs Python 3.8."""

import builtins
import json
import sys
import typing
import warnings
from abc import ABCMeta
from importlib import import_module
from types import ModuleType

# The modules whose classes packages derive from, or whose names they import with a star.
MODULES = """abc argparse array ast asyncio asyncio.events asyncio.protocols asyncio.transports bdb builtins
    bz2 calendar cmd code codecs collections collections.abc concurrent.futures configparser contextlib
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
    zoneinfo"""
ADDED_IN_3_9 = ("graphlib", "zoneinfo")
# They are functions, but stand where a base class does.
STAND_INS = {"typing.NamedTuple": tuple, "typing.TypedDict": dict}


class Plain:
    pass


OF_EVERY_CLASS = {*vars(object), *vars(Plain)}


def full_name(cls):
    return f"{cls.__module__}.{cls.__name__}"


def members(cls):
    """Return the names in the class, and those that its constructor mentions, and so may set."""
    constructor = getattr(vars(cls).get("__init__"), "__code__", None)
    return {*vars(cls), *(constructor.co_names if constructor else ())}


def added_members(cls):
    return members(cls).difference(OF_EVERY_CLASS, *map(members, cls.__mro__[1:]))


def classes_in(module_name, module):
    for name in sorted({*dir(module), *getattr(module, "__all__", ())}):
        found = STAND_INS.get(f"{module_name}.{name}") or getattr(module, name, None)
        found = typing.get_origin(found) or found  # typing.Dict stands for dict
        if isinstance(found, type) and not name.startswith("__"):
            yield name, found


def facts():
    """Yield a kind, a subject and words, as `wheelog.python.stdlib` reads them."""
    yield "names", "builtins", sorted(vars(builtins))
    yield "names", "module", sorted({*dir(ModuleType), *vars(ModuleType("")), "__file__"})
    yield "members", "builtins.object", sorted(OF_EVERY_CLASS)
    names = [name for name in MODULES.split() if name not in ADDED_IN_3_9 or sys.version_info >= (3, 9)]
    for module_name, module in {name: import_module(name) for name in names}.items():
        public = [name for name in vars(module) if not name.startswith("_")]
        yield "star", module_name, sorted(getattr(module, "__all__", public))
        for name, cls in classes_in(module_name, module):
            yield "lineage", f"{module_name}.{name}", [full_name(base) for base in cls.__mro__[:-1] or [cls]]
            if isinstance(cls, ABCMeta):
                yield "abstract", module_name, [name]
            for base in cls.__mro__[:-1]:
                yield "members", full_name(base), sorted(added_members(base))


if __name__ == "__main__":
    warnings.simplefilter("ignore")  # deprecated names are there all the same
    json.dump({"minor": sys.version_info.minor, "facts": list(facts())}, sys.stdout)
