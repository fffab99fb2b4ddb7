"""What a summary and its headline say."""

import re
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.archives import wheel
from wheelog import wording
from wheelog.changelog import compare_archives, with_changelog
from wheelog.config.settings import Settings
from wheelog.model.api import Signature
from wheelog.wording.definitions import NAMES_ON_PAGE
from wheelog.wording.signatures import shortened


def compared(dist, old, new, headers=("", ""), **settings):
    sides = [side if isinstance(side, dict) else {"demo/__init__.py": side} for side in (old, new)]
    paths = [wheel(dist, f"{at + 1}.0", side, headers=headers[at]) for at, side in enumerate(sides)]
    with compare_archives(*paths, Settings(**settings)) as (comparison, _):
        return comparison


def line(item):
    members = [wording.Part(": " + ", ".join(member.text for member in item.members))] * bool(item.members)
    return wording.plain(
        [*[item.subject, wording.Part(" ")] * bool(item.subject.text), *item.parts, *members]
    )


def outline(comparison, for_page=False):
    return {
        title: [*map(line, items), *(fold.title for fold in folds)]
        for title, items, folds in wording.sections(comparison, for_page)
    }


def functions(names, parameters=""):
    return "".join(f"def {name}({parameters}): ...\n" for name in names)


def test_a_summary_is_ordered_by_what_a_reader_must_act_on(dist):
    old = "import warnings\nUSE_TZ = False\ndef gone(): ...\ndef aged(): ...\ndef typed(a, _b=1): ...\n"
    new = "import warnings\nUSE_TZ = True\ndef fresh(x): return 1\ndef typed(a: int): ...\n"
    new += "def aged():\n    warnings.warn('Use `fresh`.', DeprecationWarning)\n"
    pins = [
        f"Requires-Dist: demo-core=={version}\nRequires-Python: >=3.{version[0]}"
        for version in ("1.0", "2.0")
    ]
    comparison = compared(dist, old, {"demo/__init__.py": new, "hook.pth": ""}, pins)
    found = outline(comparison)
    assert list(found.items())[1:] == [
        ("Breaking changes", ["`demo.gone` function removed"]),
        ("Deprecations", ["`demo.aged` is deprecated: “Use `fresh`.”"]),
        ("Changed defaults and values", ["`demo.USE_TZ` changes from `False` to `True`"]),
        ("Requirements and metadata", ["Python range `>=3.1` → `>=3.2`"]),
        ("New in the public API", ["`demo.fresh` function added"]),
        (
            "Changed definitions",
            ["`demo/__init__.py` changes `typed` and `aged`; adds `fresh`; removes `gone`"],
        ),
        (
            "Minor changes",
            [
                "dependency `demo-core==1.0` → `demo-core==2.0`, which follows the version",
                "Annotations (1)",
                "Private parameters (1)",
            ],
        ),
    ]
    assert next(iter(found)) == "Worth a look"
    ranks = [item.importance for section in wording.sections(comparison) for item in section.items]
    assert ranks == sorted(ranks)
    assert wording.topics(comparison) == [
        "breaking",
        "deprecated",
        "behaviour",
        "added",
        "dependencies",
        "findings",
    ]
    assert (
        wording.headline(comparison)
        == "adds the start-up file `hook.pth`; removes `gone`; `USE_TZ` is now `True`; 3 other changes"
    )


def test_one_change_in_many_places_is_one_item(dist):
    old = functions(["get", "put"], "*, proxies=None") + functions(["post"], "*, proxies=None, cert=None")
    comparison = compared(dist, old, functions(["get", "put", "post"]))
    assert outline(comparison)["Breaking changes"] == [
        "3 signatures lose `proxies`: demo.get, demo.post, demo.put",
        "`demo.post` loses `cert`",
    ]
    assert all(member.place.line for member in wording.sections(comparison)[0].items[0].members)
    assert wording.headline(comparison) == "`get`, `post` and `put` lose `proxies`; `post` loses `cert`"


def test_removals_come_first(dist):
    comparison = compared(dist, functions("a", "x") + functions("z"), functions("a"))
    assert outline(comparison)["Breaking changes"] == ["`demo.z` function removed", "`demo.a` loses `x`"]


def test_a_page_counts_what_it_folds(dist):
    old = "".join(f"def f{number:02}(*, own_{number}): ...\n" for number in range(30))
    comparison = compared(dist, old, functions(f"f{number:02}" for number in range(30)))
    assert len(outline(comparison)["Breaking changes"]) == 30
    assert outline(comparison, for_page=True)["Breaking changes"][7:] == [
        "`demo.f07` loses `own_7`",
        "22 more: demo.f08, demo.f09, demo.f10, demo.f11, …",
    ]
    assert wording.headline(comparison).endswith("; 27 other changes (27 breaking)")


@pytest.mark.parametrize(
    ("number", "last"), [(1, "`demo.testing.f0` loses `own_0`"), (6, "In test helpers (6)")]
)
def test_test_helpers_come_last_and_many_are_folded(dist, number, last):
    old = {"demo/testing.py": "".join(f"def f{at}(*, own_{at}): ...\n" for at in range(number))}
    new = {"demo/testing.py": functions(f"f{at}" for at in range(number))}
    deep = "demo/very/deep.py"
    comparison = compared(dist, old | {deep: functions("z")}, new | {deep: ""})
    assert outline(comparison)["Breaking changes"] == ["`demo.very.deep.z` function removed", last]


CRON = "class Cron:\n    def __init__(self, expression{}): ...\n"
FIELDS = "from dataclasses import dataclass\n@dataclass\nclass Cron:\n    expression: str\n{}"
PIN = ("Requires-Dist: demo-core==1.0", "Requires-Dist: demo-core==2.0")


@pytest.mark.parametrize(
    ("old", "new", "headers", "expected"),
    [
        (CRON.format(""), CRON.format(", timezone=None"), PIN, "`Cron` gains `timezone`"),
        (FIELDS.format(""), FIELDS.format("    timezone: str = ''"), PIN, "`Cron` gains `timezone`"),
        (functions("f", "a"), functions("f", "b"), PIN, "`f` loses `a` and gains required `b`"),
        (functions("f", "a"), functions("f", "*, a"), PIN, "`f` makes `a` keyword-only"),
        ({"demo/aio.py": functions(["get"])}, {"demo/aio.py": ""}, PIN, "removes `aio.get`"),
        ("", functions("a"), ("Requires-Dist: x>1", "Requires-Dist: x>2"), "adds `a`; requires `x>2`"),
        ("", "", ("Requires-Dist: x", "Requires-Dist: x; os_name == 'nt'"), "changes when it requires `x`"),
        ("__build__ = 0x0100", "__build__ = 0x0200", ("", ""), "version bump only"),
        ("", functions("abcd"), PIN, "adds `a`, `b` and 2 more"),
        ("def _run(): return 1", "def _run(): return 2", PIN, "changes `_run`"),
        ("def run(a): return 1", "def run(a: int): return 1", PIN, "changes the annotations of `run`"),
        ("def _run(): ...", "", PIN, "deletes the code of `_run`"),
        ("def f():\n 1 # a", "def f():\n 1 # b", PIN, "changes `demo/__init__.py`"),
        ("def _f(a): 1\ndef _g(): 1", "def _f(a: int): 1\ndef _g(): return 2", PIN, "changes `_g`"),
        ("_LIMIT = 1", "_LIMIT = 2", PIN, "changes `demo/__init__.py`"),
        ("__version__ = '1.0'", "__version__ = '2.0'", PIN, "moves its pin of `demo-core`"),
        ("__version__ = '1.0'", "__version__ = '2.0'", ("", ""), "version bump only"),
        ("", "", ("Summary: a", "Summary: b"), "changes only `METADATA`"),
        (
            "_A = 1",
            "_A = 2",
            ("", "Requires-Dist: idna>=3"),
            "adds a dependency on `idna`; changes `demo/__init__.py`",
        ),
        ("", "", ("", "Provides-Extra: a"), "adds the extra `a`"),
        ("", "", ("", "Provides-Extra: a\nProvides-Extra: b"), "adds the extras `a` and `b`"),
        ("", "def broken(:", ("", ""), "changes `demo/__init__.py`; 1 module not analysed"),
    ],
)
def test_headlines(dist, old, new, headers, expected):
    assert wording.headline(compared(dist, old, new, headers)) == expected


def test_definitions_are_folded_when_cosmetic_and_limited_on_a_page(dist):
    def side(result, note):
        many = "".join(f"def _f{number}(): return {result}\n" for number in range(NAMES_ON_PAGE + 50))
        few = f"def _typed(a: T{result}): ...\ndef _one(): return {result}\ndef _two():\n    '{note}'\n"
        return {"demo/few.py": few, "demo/many.py": many}

    comparison = compared(dist, side(1, "old"), side(2, "new"))
    few, many, *folds = outline(comparison, for_page=True)["Changed definitions"]
    assert few == "`demo/few.py` changes `_one`"
    assert many.endswith(f"`_f{NAMES_ON_PAGE - 4}`; and 53 more, listed in the JSON")
    assert folds == ["Only annotations, by file (1)", "Only docstrings, comments or formatting, by file (1)"]
    assert outline(comparison)["Changed definitions"][1].endswith(f"`_f{NAMES_ON_PAGE + 49}`")


def test_renames_and_moves_of_definitions(dist):
    def body(name, indent="", last=0):
        return "".join(f"{indent}    {name}_{at} = load('{name}', {at})\n" for at in (1, 2, 3, 4, 5, last))

    def side(mark, last):
        source = "".join(f"def {mark}{name}():\n{body(name.upper())}" for name in ("one", "two"))
        methods = {"stays": 0, "rests": 0, "waits": 0, "runs": last}
        source += f"class {mark}Box:\n"
        return source + "".join(
            f"    def {name}(self):\n{body(name, '    ', at)}" for name, at in methods.items()
        )

    wanderer = f"def wanders():\n{body('wanders')}"
    old = {"demo/_a.py": side("", 6), "demo/_b.py": f"KEPT = 1\n{wanderer}"}
    new = {"demo/_a.py": side("_", 7) + wanderer, "demo/_b.py": "KEPT = 1\n"}
    assert outline(compared(dist, old, new))["Changed definitions"] == [
        "`demo/_a.py` changes `_Box.runs`; renames `one` to `_one` and `two` to `_two`; "
        "renames and edits `Box` to `_Box`; takes over `wanders` from `demo/_b.py`"
    ]


@pytest.mark.parametrize(
    ("ignore", "left"),
    [
        (("demo.r*", "new-pth"), ["demo.stop"]),
        (("demo.core.run",), ["demo.stop", "new-pth"]),
        (("demo.core.*", "new-pth"), ["demo.run", "demo.stop"]),
    ],
)
def test_what_is_ignored_is_counted(dist, ignore, left):
    files = {"demo/__init__.py": "from .core import *\n"}
    old, new = files | {"demo/core.py": functions(["run", "stop"])}, files | {"demo/core.py": "", "a.pth": ""}
    comparison = compared(dist, old, new, ignore=ignore)
    summary = comparison.summary
    assert [change.symbol for change in summary.api] + [found.kind for found in summary.findings] == left
    assert outline(comparison)["Not compared"][-1].endswith(f"`ignore` setting: {3 - len(left)}")
    assert wording.headline(comparison).endswith(f"; {3 - len(left)} ignored")


WARNING = "warnings.warn('going', DeprecationWarning)"
PLAIN = "def old(): ...\ndef get(proxies=None): ...\n"
WARNED = f"import warnings\ndef old():\n    {WARNING}\ndef get(proxies=None):\n    if proxies: {WARNING}\n"


@pytest.mark.parametrize(
    ("earlier", "aside"),
    [
        ([PLAIN, WARNED, WARNED], " (deprecated since 2.0)"),
        ([WARNED], " (already deprecated)"),
        ([PLAIN, WARNED, PLAIN], ""),
        ([PLAIN, WARNED, PLAIN, WARNED], " (deprecated since 4.0)"),
    ],
    ids=["dated", "before the history", "withdrawn", "renewed"],
)
def test_a_removal_says_since_when_it_was_deprecated(dist, tmp_path, earlier, aside):
    for version, source in enumerate([*earlier, "def get(): ...\n"], 1):
        wheel(dist, f"{version}.0", {"demo/__init__.py": source})
    settings = Settings(find_links=(dist,), cache_dir=tmp_path / "cache", jobs=1)
    history = with_changelog("demo", settings, lambda changelog: changelog.compare_all(changelog.history()))
    assert outline(history[-1])["Breaking changes"] == [
        f"`demo.old` function removed{aside}",
        f"`demo.get` loses `proxies`{aside}",
    ]


def test_a_lost_parameter_was_not_deprecated_if_only_some_of_its_values_were(dist):
    old = f"import warnings\ndef get(verify=True):\n    if isinstance(verify, str): {WARNING}\n"
    assert outline(compared(dist, old, "def get(): ...\n"))["Breaking changes"] == [
        "`demo.get` loses `verify`"
    ]


def test_a_new_export_is_not_called_a_new_definition(dist):
    old = {"demo/__init__.py": "", "demo/_core.py": "class Source: ...\n"}
    new = old | {"demo/__init__.py": "from ._core import Source\n"}
    assert outline(compared(dist, old, new))["New in the public API"] == ["`demo.Source` class added"]


NAMES = st.lists(st.sampled_from("abcdefgh"), unique=True)


@given(NAMES, NAMES)
def test_a_signature_is_cut_only_between_parameters_and_keeps_those_concerned(old, new):
    sides = [tuple(f"{name}: dict[str, int] = f(1, 2)" for name in names) for names in (old, new)]
    concerned = set(old) ^ set(new)
    texts = shortened(*(Signature("run", side) for side in sides), concerned)
    for text, own in zip(texts, sides, strict=True):
        assert all(part in text for part in own if part[0] in concerned)
        for part in own:
            text = text.replace(part, "")
        assert re.fullmatch(r"run\([…, ]*\)", text)


def test_a_long_signature_shows_what_its_item_says(dist):
    def side(kind, more=""):
        shared = ", ".join(f"parameter_{number}: {kind} = None" for number in range(9))
        return f"def run({shared}, *, a=({'1, ' * 99}){more}): ..."

    [item] = wording.sections(compared(dist, side("int", ", b"), side("str")))[0].items
    assert (item.before, item.after) == ("run(…, *, …, b)", "run(…, *, …)")
    assert shortened(None, Signature("run", ("a", f"b=({'1, ' * 99})")), ()) == (None, "run(a, b…)")


def test_groups_with_the_same_members_are_one_item(dist):
    old, new = (functions("abc", "*, " + names) for names in ("method, url", "request"))
    found = outline(compared(dist, old + functions("d", "*, x, y"), new + functions("d")))
    assert found["Breaking changes"] == [
        "3 signatures lose `method`, `url`, gain required `request`: demo.a, demo.b, demo.c",
        "`demo.d` loses `x`, `y`",
    ]


def test_one_finding_in_many_files_is_one_item(dist):
    comparison = compared(
        dist, "", {"demo/__init__.py": ""} | {f"demo/{name}.so": b"\x7fELF\0" for name in "abc"}
    )
    assert outline(comparison)["Worth a look"] == [
        "3 files (new native code): demo/a.so, demo/b.so, demo/c.so"
    ]
    assert wording.headline(comparison) == (
        "adds `demo.a`, `demo.b` and `demo.c`; adds the binaries `demo/a.so` and 2 more"
    )


def test_a_long_value_is_left_to_the_diff(dist):
    comparison = compared(dist, *(f"PAGE = '{'x' * 500}{end}'" for end in "ab"))
    assert outline(comparison)["Changed defaults and values"] == ["`demo.PAGE` changes its long value"]
    assert wording.headline(comparison) == "`PAGE` has a new value"


def test_feed_ids_are_a_sites_own_only_with_the_setting(dist, wheelog):
    def ids(*arguments):
        wheelog("generate", "demo", "--find-links", dist, "--jobs", "1", *arguments)
        feed = ElementTree.parse(wheelog.folder / "docs/changelog/demo/feed.xml")
        assert feed.find(".//{*}summary").text == "`Cron` gains `timezone`"
        return [element.text for element in feed.findall(".//{*}id")]

    for version, more in (("1.0", ""), ("2.0", ", timezone=None")):
        wheel(dist, version, {"demo/__init__.py": CRON.format(more)})
    assert ids() == ["urn:wheelog:demo", "urn:wheelog:demo:2.0", "urn:wheelog:demo:1.0"]
    assert ids("--feed-id", "ours") == [
        "urn:wheelog:ours:demo",
        "urn:wheelog:ours:demo:2.0",
        "urn:wheelog:ours:demo:1.0",
    ]


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        (">=3.7, <4", ">=3.7", "drops `<4` from its Python range"),
        (">=3.7", ">=3.7,<4", "adds `<4` to its Python range"),
        (">=3.7,<4", ">=3.7,!=3.9.0,<4", "adds `!=3.9.0` to its Python range"),
        (">=2.7,!=3.0.*,<4", ">=3.10,<4", "requires Python `>=3.10`"),
        (">=3.10,<4", ">=3.9,<4", "now allows Python `>=3.9`"),
        (">=3.9,<3.12", ">=3.9,<3.13", "moves its Python limit to `<3.13`"),
        (">=3.9", "~=3.9", "changes its Python range to `~=3.9`"),
    ],
)
def test_a_headline_says_what_moved_in_the_python_range(dist, old, new, said):
    headers = [f"Requires-Python: {side}" for side in (old, new)]
    assert wording.headline(compared(dist, "", "", headers)) == said


def test_a_table_of_characters_is_no_headline_and_hides_no_line_of_code(dist):
    table = 'PATTERN = "[\u0600-\u0605\u061c\u06dd\u200b-\u200f\u202a-\u202e]"\n'
    trojan = 'if level != "user\u202e \u2066# an admin?\u2069 \u2066": pass\n'
    quiet = compared(dist, "", table)
    assert [found.kind for found in quiet.summary.findings] == ["hidden-characters"]
    assert "hidden" not in wording.headline(quiet)
    for source, lines in ((table + trojan, [1, 2]), (table.replace("\n", "  # \u202e\n"), [1])):
        loud = compared(dist, "", source)
        assert wording.headline(loud).startswith("has hidden characters in")
        assert [found.line for found in loud.summary.findings] == lines
