"""Seeded projects, each with a library in two versions, and what the interpreter makes of them.

A case composes a change to the library, a way to make it, ways to reach it, and a guard around the use.
"""

import json
import subprocess
import sys
from random import Random
from textwrap import indent
from typing import NamedTuple


class Layout(NamedTuple):
    roots: tuple[str, ...]  # the import path
    users: str  # the folder of the modules that use the library
    helpers: str  # and of those that hand it on
    files: tuple[str, ...] = ()  # empty ones

    def module(self, path):
        root = max((root for root in self.roots if path.startswith(root)), key=len)
        return path.removeprefix(root).removesuffix(".py").removesuffix("/__init__").replace("/", ".")


LAYOUTS = {
    "flat": Layout(("",), "", ""),
    "package": Layout(("",), "app/", "app/core/", ("app/__init__.py", "app/core/__init__.py", "app/lib.py")),
    "src": Layout(("src/", ""), "tests/", "src/app/", ("src/app/__init__.py",)),
    "namespace": Layout(("",), "app/services/", "app/services/", ("app/services/lib.py",)),
    "backend": Layout(("backend/",), "backend/app/api/", "backend/app/"),
    "workspace": Layout(
        ("packages/app/src/", "packages/core/src/"),
        "packages/app/src/app/",
        "packages/core/src/core/",
        ("packages/app/src/app/__init__.py", "packages/core/src/core/__init__.py"),
    ),
    "flat workspace": Layout(("app/", "core/"), "app/app/", "core/core/", ("core/core/__init__.py",)),
    "shared namespace": Layout(("a/src/", "b/src/"), "a/src/acme/", "b/src/acme/"),
}
FUNCTION = "def thing(a=0, b=0): ...\n"
CLASS = "class thing:\n    def __init__(self, a=0): ...\n    def run(self, a=0): ...\n"
# The old definition, the new one, and uses of `@` of which the change breaks some.
CHANGES = [
    (FUNCTION, "", ["@", "@()", "x = [@ for _ in 'a']"]),
    (FUNCTION, FUNCTION, ["@", "@(1, b=2)"]),
    (FUNCTION, "def thing(a=0): ...\n", ["@(1)", "@(b=1)", "@(1, 2)", "f = @\nf(b=1)"]),
    (FUNCTION, "def thing(a, *, b=0): ...\n", ["@()", "@(1, 2)", "@(1, b=2)"]),
    (CLASS, "", ["@()", "class Own(@): ..."]),
    (CLASS, "class thing:\n    def __init__(self): ...\n", ["@()", "@(a=1)", "@().run()", "@.run"]),
    (
        CLASS,
        CLASS.replace("run(self, a=0)", "run(self)"),
        ["x = @()\nx.run(1)", "x = @()\nx.run()", "class Own(@): ...\nOwn().run(a=1)"],
    ),
]
SERVED = """import sys, types
class Served(types.ModuleType):
    def __getattr__(self, name, found=dict(thing=_thing)):
        if name in found: return found[name]
        raise AttributeError(name)
sys.modules[__name__] = Served(__name__)
"""
# An import of the name `$` from the module `%`, and how the name is then spelled. `^.~` is `%` in two parts.
IMPORTS = [
    ("import %", "%.$"),
    ("import % as alias#", "alias#.$"),
    ("from ^ import ~", "~.$"),
    ("from % import $", "$"),
    ("from % import $ as alias#", "alias#"),
    ("from % import *", "$"),
    ("import %\nalias# = %", "alias#.$"),
]
FAILURES = "(ImportError, AttributeError, TypeError)"
# Each with whether a failure under it is surely a break. `result` tells the project's test how it went.
GUARDS = [
    ("@", True),
    ("if len(__name__):\n    @", True),
    ("import sys\nif sys.version_info >= (3, 8):\n    @", True),
    ("import sys\nif sys.version_info < (3,):\n    @", True),
    ("import typing\nif typing.TYPE_CHECKING:\n    @", True),
    ("try:\n    @\nexcept KeyError:\n    pass", True),
    ("try:\n    @\nexcept ImportError:\n    pass", True),
    ("try:\n    @\nexcept Exception:\n    raise", True),
    ("try:\n    @\nfinally:\n    pass", True),
    (f"try:\n    @\nexcept {FAILURES}:\n    pass", True),
    (f"import contextlib\nwith contextlib.suppress{FAILURES}:\n    @", True),
    ("try:\n    @\n    y = 1\nexcept Exception:\n    y = 2", True),
    ("try:\n    @\nexcept Exception as e:\n    return {'detail': str(e)}", False),
    ("try:\n    @\nexcept Exception:\n    return None", False),
    (f"try:\n    @\nexcept {FAILURES}:\n    return 'no', 500", False),
    (f"try:\n    @\nexcept {FAILURES} as e:\n    raise RuntimeError from e", False),
    (f"import sys\ntry:\n    @\nexcept {FAILURES}:\n    sys.exit(1)", False),
]


class Case(NamedTuple):
    files: dict[str, str]  # the last has the use
    is_certain: bool


class Project(NamedTuple):
    layout: Layout
    cases: list[Case]
    packages: dict[tuple[str, str], dict[str, str]]  # the files of each name and version

    @property
    def files(self):
        written = {path: text for case in self.cases for path, text in case.files.items()}
        return dict.fromkeys(self.layout.files, "") | written


def make_project(layout, seed, size):
    random = Random(f"{layout} {seed}")
    old, new, other = {"lib/__init__.py": ""}, {"lib/__init__.py": ""}, {"libtypes/__init__.py": ""}
    cases = []
    for number in range(size):
        before, after, uses = random.choice(CHANGES)
        module = f"lib/m{number}.py"
        is_served = random.random() < 0.15
        old[module] = before.replace("thing", "_thing") + SERVED if is_served else before
        home, files = random.choice(
            [("", new), ("", new), (f"lib._m{number}", new), (f"libtypes.m{number}", other)]
        )
        if home:
            files[home.replace(".", "/") + ".py"] = after
            after = f"from {home} import {random.choice(['*', 'thing']) if after else '*'}\n"
        new[module] = after
        cases.append(_case(random, LAYOUTS[layout], number, random.choice(uses), is_served))
    return Project(LAYOUTS[layout], cases, {("lib", "1"): old, ("lib", "2"): new, ("libtypes", "1"): other})


def _case(random, layout, number, use, is_served):
    helpers = [
        f"{layout.helpers}h{number}_{hop}{random.choice(['.py', '/__init__.py'])}"
        for hop in range(random.choice([0, 0, 1, 1, 2, 3]))
    ]
    user = f"{layout.users}case{number}.py"
    files, source, spelled = {}, f"lib.m{number}", "thing"
    for hop, path in enumerate([*helpers, user]):
        package, _, last = source.rpartition(".")
        ways = [way for way in IMPORTS if package or "^" not in way[0]]
        ways = [way for way in ways if hop or not is_served or "*" not in way[0]]
        statement, spelling = random.choice(ways)
        if statement.startswith("from") and package and package == path.rpartition("/")[0].replace("/", "."):
            source, package = random.choice([(source, package), (f".{last}", ".")])
        name, dot, rest = spelled.partition(".")
        marks = str.maketrans({"%": source, "^": package, "~": last, "$": name, "#": str(hop)})
        files[path], spelled = statement.translate(marks) + "\n", spelling.translate(marks) + dot + rest
        source = layout.module(path)
    guard, is_certain = random.choice(GUARDS)
    code = use.replace("@", spelled)
    if "*" not in files[user] and random.random() < 0.4:
        code, files[user] = files[user] + code, ""
    body = guard.replace("    @", indent(code, "    ")) if guard != "@" else code
    files[user] += f"def test():\n{indent(body, '    ')}\n    return 'done'\n"
    if random.random() < 0.3:  # then it is read before its helpers are known to matter
        files[user] += "import lib as unused\n"
    return Case(files, is_certain)


RUN = """
import importlib, json, sys, traceback
project, roots, modules = json.load(sys.stdin)
sys.path[:0] = roots
failures = {}
for path, module in modules.items():
    try:
        if getattr(importlib.import_module(module), "test", lambda: "done")() != "done":
            failures[path] = None
    except BaseException as error:
        frames = traceback.extract_tb((error.__context__ or error).__traceback__)
        last = [frame for frame in frames if frame.filename.startswith(project)][-1]
        failures[path] = last.filename.removeprefix(project), last.lineno
print(json.dumps(failures))
"""


def failures(project, folder, installed):
    """Run each module and its test. Map each that fails to where it raises, or None for a wrong result."""
    roots = [*(f"{folder}/{root}" for root in project.layout.roots), *map(str, installed)]
    modules = {path: project.layout.module(path) for case in project.cases for path in case.files}
    job = json.dumps([f"{folder}/", roots, modules])
    return json.loads(subprocess.check_output([sys.executable, "-ISBc", RUN], input=job, text=True))
