"""Only code counts, and the code of any Python does. `diff` and `review` are asked alike."""

import ast
import random
import tokenize
from io import StringIO
from textwrap import dedent

import pytest

from tests.support.api import changes
from tests.support.archives import wheel
from tests.support.running import compare
from tests.support.upgrades import places, review, uv_lock, write_files

OLD = dedent("""
    import os, subprocess
    from os.path import join
    from lib import parts
    LIMIT = 1
    def gone(): return "text"
    def send(url: "Optional[str]", proxies=None, retries=3):
        global state
        state = "text"
    def start():
        log("text")
    class Client(dict):
        def __init__(self, base, app=None):
            self.base, self.app = base, app
            self.jar: dict[str, int] = {}
            with open(base) as self.file:
                log("text", self.size, end=2)
        def close(self): return "text"
    if MYPY:
        class Shape: pass
""")
NEW = (
    OLD.replace('def gone(): return "text"', "import other\nfrom lib import absent")
    .replace("proxies=None, retries=3", "retries=5")
    .replace('    log("text")', "    subprocess.run(['true'])\nstart()")
    .replace("self.base, self.app = base, app", "self.base = base")
)
USER = dedent("""
    import lib
    from lib import gone, send
    def main(client: lib.Client):
        send("text", proxies={})
        try:
            client.app
        except KeyError:
            return lib.Client("text").close()
""")
DECOYS = [
    *("self.old = 1", "cls.made = 2", "global config", "globals().update(x)", "setattr(self, name, value)"),
    *("import nowhere", "from lib import gone", "os.system(command)", "def ghost(a): pass", "class Ghost:"),
    *("__all__ += [1]", "sys.modules[__name__] = x", "raise ImportError", "warn(x)", "((", "]", "import *"),
]


def disguised(source, chance):
    """The same code with other comments, docstrings, strings, line breaks and spacing."""
    tokens = list(tokenize.generate_tokens(StringIO(ast.unparse(ast.parse(source)) + "\n").readline))
    unit, text, depth, brackets, starts_line = chance.choice(["\t", " ", "    "]), [], 0, 0, True

    def decoy():
        return chance.choice(DECOYS)

    for token in tokens:
        if token.type in (tokenize.INDENT, tokenize.DEDENT):
            depth += 1 if token.type == tokenize.INDENT else -1
            if token.type == tokenize.INDENT and chance.random() < 0.5:
                text.append(f'{unit * depth}"""\n{decoy()}\n\n    {decoy()}\n"""\n')
        elif token.type == tokenize.NEWLINE:
            text.append(chance.choice(["\n", "\n\n", f"  # {decoy()}\n", f"\n#  {decoy()}\n"]))
            starts_line = True
        elif token.string.strip():
            breaks = [f"  # {decoy()}\n", "\n  "] if brackets else [" \\\n", " \\\n\t"]
            text.append(unit * depth if starts_line else chance.choice([" "] * 8 + ["   ", *breaks]))
            text.append(f'"""{decoy()}\n{decoy()}\n"""' if token.string == "'text'" else token.string)
            brackets += (token.string in "([{") - (token.string in ")]}")
            starts_line = False
    return "".join(text).replace("\n", chance.choice(["\n", "\r\n"]))


def verdicts(folder, old, new, user):
    archives = [
        wheel(folder / "dist", version, {"lib/__init__.py": text, "lib/parts.py": ""}, name="lib")
        for version, text in (("1.0", old), ("2.0", new))
    ]
    record = compare(*archives)
    impacts = review(folder, "lib==1.0", "lib==2.0", {"app.py": user}).impacts
    return (
        record["api"],
        record["not_analysed"],
        [(found["kind"], found["message"]) for found in record["findings"]],
        sorted((one.symbol, one.category, one.message) for one in impacts),
    )


@pytest.fixture(scope="module")
def plain(tmp_path_factory):
    api, unread, findings, impacts = found = verdicts(tmp_path_factory.mktemp("plain"), OLD, NEW, USER)
    assert [one["symbol"] for one in api] == ["lib.Client.app", "lib.gone", "lib.send", "lib.absent"]
    assert [kind for kind, _ in findings] == ["import-time-effect", "missing-module", "undeclared-import"]
    assert (unread, [symbol for symbol, *_ in impacts]) == (
        [],
        ["lib.Client.app", "lib.gone", "lib.send"],
    )
    return found


@pytest.mark.parametrize("seed", range(25))
def test_text_that_is_no_code_changes_no_verdict(tmp_path, plain, seed):
    chance = random.Random(seed)
    assert verdicts(tmp_path, *(disguised(source, chance) for source in (OLD, NEW, USER))) == plain
    same = verdicts(tmp_path / "same", disguised(NEW, chance), disguised(NEW, chance), USER)
    assert same == ([], [], [], [])


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("self.f = open(p)", "with open(p) as self.f: pass"),
        ("self.f = 1", "for self.f in p: pass"),
        ("self.f = self.g = 1", "[self.f, (*self.g,)] = p"),
        ("self.f = 1", "object.__setattr__(self, 'f', 1)"),
        ("g(self.x, y = 2)", "pass"),
        ("class Local:\n   def m(self): self.x = 1", "pass"),
    ],
)
def test_each_way_to_set_an_attribute_is_the_same(dist, old, new):
    assert changes(dist, *(f"class C:\n def __init__(self, p):\n  {body}\n" for body in (old, new))) == []


@pytest.mark.parametrize(
    ("head", "test"),
    [
        ("MYPY = False", "MYPY"),
        ("from typing import TYPE_CHECKING as CHECKING", "CHECKING"),
        ("import typing, os", "os.name and typing.TYPE_CHECKING"),
        ("import six", "six.PY2"),
        ("from sys import version_info as running", "running[:2] <= (3, 2)"),
    ],
)
def test_diff_and_review_agree_on_a_branch_that_never_runs(tmp_path, head, test):
    old, user = (
        f"{head}\nif {test}:\n    {body}\n" for body in ("class Shape: pass", "from lib import gone")
    )
    api, _, _, impacts = verdicts(tmp_path, f"{old}gone = 1", head, user)
    assert ([one["symbol"] for one in api], impacts) == (["lib.gone"], [])


@pytest.mark.parametrize(
    "line",
    [
        "type X = int",
        "class K[T]: pass",
        "x = t'{y}'",
        'x = f"{y["z"]}"',
        "try: pass\nexcept A, B: pass",
        "lazy import os",
        "x = [*y for y in z]",
    ],
)
def test_new_syntax_does_not_open_the_gate(wheelog, dist, line):
    sides = ("1.0", "def gone(): ..."), ("2.0", "")
    archives = [wheel(dist, version, {"lib.py": f"{line}\n{text}\n"}, name="lib") for version, text in sides]
    assert "lib.gone" in wheelog("diff", *archives, "--fail-on", "breaking", status=3).out
    files = {"old.txt": "lib==1.0", "new.txt": "lib==2.0", "app.py": f"{line}\nlazy from lib import gone\n"}
    write_files(wheelog.folder, files)
    report = wheelog("review", "old.txt", "new.txt", "--find-links", dist, "--fail-on", "breaking", status=3)
    assert "lib.gone" in report.out


@pytest.mark.parametrize(("python", "lines"), [(">=3.14", []), (">=3.12", [2, 5])])
def test_only_an_annotation_that_is_evaluated_can_break(tmp_path, dist, python, lines):
    for version, text in (("1.0", "class Old: ..."), ("2.0", "")):
        wheel(dist, version, {"lib.py": text}, name="lib")
    app = "import lib\ndef f(x: lib.Old): ...\ntype X = lib.Old\nclass K[T: lib.Old]:\n    y: lib.Old\n"
    locks = (uv_lock(("lib", version), python=python) for version in ("1.0", "2.0"))
    assert [line for _, _, line, _ in places(review(tmp_path, *locks, {"app.py": app}))] == lines


def test_a_file_that_cannot_be_read_is_named_once_in_each_output(wheelog, dist):
    archives = [
        wheel(dist, version, {"demo/_odd.py": f"def f(:\n {version}\n"}) for version in ("1.0", "2.0")
    ]
    record = wheelog.json("diff", *archives)
    assert (record["not_analysed"], record["not_compared"]) == (["demo/_odd.py"], [])
    for form in ("text", "markdown"):
        said = wheelog("diff", *archives, "--summary", "--format", form).out.replace("\\", "")
        assert (
            len([line for line in said.split("\n") if "_odd.py" in line and "could not be read" in line]) == 1
        )
