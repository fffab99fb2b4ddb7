"""A release builds on the standard library of the Pythons that it is for, whichever one runs wheelog."""

import pytest

from tests.support.api import changes

THREAD = "import threading\nclass C(threading.Thread):\n x = 1\n"
PATH = "import pathlib\nclass C(pathlib.Path):\n x = 1\n"
COLOUR = "import enum\nclass C(enum.StrEnum):\n x = 1\n"
TIMEOUT = "import asyncio\nclass C(asyncio.TimeoutError): ..."
TYPING = "from typing import *\n__all__ = ['ReadOnly']\n"


@pytest.mark.parametrize(
    "old, new, python, expected",
    [
        (THREAD + " def isAlive(self): ...", THREAD, ">=3.8", []),
        (THREAD + " def isAlive(self): ...", THREAD, "", []),
        (THREAD + " def isAlive(self): ...", THREAD, ">=3.9", ["breaking C.isAlive: removed"]),
        (PATH + " def walk(self): ...", PATH, ">=3.9", []),
        (PATH + " def walk(self): ...", PATH, ">=3.20", []),
        (PATH + " def walk(self): ...", PATH, "<3.12", ["breaking C.walk: removed"]),
        (COLOUR + " def f(self): ...", COLOUR, ">=3.11", ["breaking C.f: removed"]),
        (COLOUR + " def f(self): ...", COLOUR, "<3.11", ["unsure C.f: unsure enum.StrEnum base"]),
        (TYPING + "ReadOnly = 1", TYPING, ">=3.9", []),
        (TYPING + "ReadOnly = 1", TYPING, "<3.13", ["breaking ReadOnly: removed"]),
    ],
)
def test_a_name_that_any_of_its_pythons_has_resolves(dist, old, new, python, expected):
    assert changes(dist, old, new, (python, python)) == expected


@pytest.mark.parametrize("pythons", [(">=3.8", ">=3.11"), (">=3.11", ">=3.8"), ("<3.11", ">=3.11")])
def test_other_pythons_alone_take_no_base_away(dist, pythons):
    assert changes(dist, TIMEOUT, TIMEOUT, pythons) == []


def test_an_ancestor_that_all_its_pythons_give_can_be_lost(dist):
    found = changes(dist, "class C(KeyError): ...", "class C(LookupError): ...", (">=3.8", ">=3.11"))
    assert found == ["breaking C: loses-base KeyError"]


@pytest.mark.parametrize("python, expected", [(">=3.11", []), (">=3.13", ["breaking FieldStorage: removed"])])
def test_a_package_offers_nothing_that_it_imports_from_its_standard_library(dist, python, expected):
    assert changes(dist, {"__init__": "from cgi import FieldStorage"}, {}, (python, python)) == expected
