"""The command-line options and environment variables that a release adds or drops."""

import pytest

from tests.support.archives import wheel
from tests.support.running import compare

HEAD = "import argparse, os, click, typer\n"
CLI = "demo/cli.py"


def interface(dist, old, new):
    sides = [side if isinstance(side, dict) else {CLI: HEAD + side} for side in (old, new)]
    paths = [wheel(dist, f"{at + 1}.0", {"demo/__init__.py": ""} | side) for at, side in enumerate(sides)]
    return compare(*paths)["interface"]


def said(dist, old, new):
    signs = {"added": "+", "removed": "!"}
    return " ".join(signs[one["status"]] + one["name"] for one in interface(dist, old, new))


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("def f(p): p.add_argument('-o', '--out', default='--not')", "+--out +-o"),
        ("def f(p): p.add_argument('path')", ""),
        ("p.add_argument('--tls', action=argparse.BooleanOptionalAction)", "+--no-tls +--tls"),
        ("def f(options): options.add_argument('--headless')", ""),
        ("@click.option('--color/--no-color', 'color')\ndef f(color): ...", "+--color +--no-color"),
        ("O = click.Option(['--out'], envvar=['OUT', 'DIR'])", "+--out +DIR +OUT"),
        ("def f(out=typer.Option('.', '--out', envvar='OUT')): ...", "+--out +OUT"),
        ("import rich_click as c\n@c.option('--out')\ndef f(): ...", "+--out"),
        ("from click import option as flag\n@flag('--out')\ndef f(): ...", "+--out"),
        ("def f(spark): spark.option('--out')", ""),
        ("def f(): return os.environ['A'], os.environ.get('B'), 'C' in os.environ", "+A +B +C"),
        ("import os as system\nA = system.getenv('A')", "+A"),
        ("from os import environ as e, getenv as g\ndef f(): return e['A'], g('B')", "+A +B"),
        ("def f():\n    from os import getenv as g\n    return g('A')", "+A"),
        ("def f(environ): return environ['PATH_INFO']", ""),
        ("os.environ['A'] = '1'", ""),
        ("KEY = 'A'\ndef f(): return os.getenv(KEY)", "+A"),
        ("KEY = 'A'\ndef f(KEY): return os.getenv(KEY)", ""),
        ("def f():\n    key = 'A'\n    return os.getenv(key)", "+A"),
        ("class C:\n    KEY = 'A'\n    def f(self): return os.getenv(self.KEY)", "+A"),
        ("# os.getenv('A')\ndef f():\n    'os.getenv(\"B\")'\n    return 'click.option(\"--c\")'", ""),
    ],
)
def test_names_are_read_from_code(dist, source, expected):
    assert said(dist, "", source) == expected


def test_a_constant_is_followed_through_imports(dist):
    new = {
        "demo/keys.py": "A = 'DEMO_A'\nB = 'DEMO_B'",
        "demo/__init__.py": "from .keys import A as KEY",
        CLI: "import os\nfrom demo import KEY, keys\nos.getenv(KEY), os.getenv(keys.B)",
    }
    assert said(dist, "", new) == "+DEMO_A +DEMO_B"


def test_each_name_has_its_line_even_in_a_remembered_function(dist):
    kept = "@click.option(\n    '--out',\n)\ndef f():\n    return os.getenv(KEY)\n"
    found = interface(dist, f"KEY = 'OLD'\n{kept}", f"KEY = 'NEW'\n\n\n{kept}")
    assert found == [
        {"kind": "environment", "name": "NEW", "status": "added", "path": CLI, "line": 9},
        {"kind": "environment", "name": "OLD", "status": "removed", "path": CLI, "line": 7},
    ]


USES = "@click.option('--dry-run')\ndef f(): return os.getenv('DEMO_KEY')\n"
BOTH = "--dry-run DEMO_KEY"


@pytest.mark.parametrize(
    ("other", "differing"),
    [
        ("", BOTH),
        ("# --dry-run\nHELP = 'DEMO_KEY and --dry-run are gone'", BOTH),
        ("def f(name): return os.getenv(name), click.option(f'--{name}')", BOTH),
        ({"demo/other.py": HEAD + USES}, ""),
        ("def f(name): return os.getenv(f'DEMO_{name}')", "--dry-run"),
        ("def f(name): return os.getenv('OTHER_' + name)", BOTH),
        ("main(auto_envvar_prefix='DEMO')", "--dry-run"),
        ({CLI: HEAD + "def env(name): return os.getenv(name)", "demo/b.py": "env('DEMO_KEY')"}, "--dry-run"),
        ("def f(env=os.environ): return env['DEMO_KEY']", "--dry-run"),
        ("for name in ['dry-run']: click.option(f'--{name}')", "DEMO_KEY"),
        ("def f(dry_run: bool = False): ...\ntyper.run(f)", "DEMO_KEY"),
        ("def broken(:", ""),
        ({"demo/other.py": HEAD + USES + "def broken(:"}, ""),
        ({"demo/other.py": "def broken(:"}, BOTH),
        ({"demo/cli.abi3.so": b"\x7fELF\0"}, ""),
        ({"demo/_vendor/lib.py": HEAD + USES}, ""),
        ({"demo/tests/test_cli.py": HEAD + USES}, BOTH),
    ],
)
def test_a_name_is_gone_or_new_only_if_the_other_release_cannot_have_it(tmp_path, other, differing):
    for sign, sides in (("!", (USES, other)), ("+", (other, USES))):
        (dist := tmp_path / f"dist{ord(sign)}").mkdir()
        assert said(dist, *sides).split() == [sign + name for name in differing.split()]


@pytest.mark.parametrize("folder", ["tests", "testing", "examples", "_vendor"])
def test_tests_examples_and_vendored_code_are_no_interface(dist, folder):
    assert said(dist, "", {f"demo/{folder}/run.py": HEAD + USES}) == ""


@pytest.mark.parametrize("form", ["text", "markdown"])
def test_a_summary_lists_them(dist, wheelog, form):
    paths = [wheel(dist, version, {CLI: HEAD + text}) for version, text in (("1.0", USES), ("2.0", ""))]
    out = wheelog("diff", *paths, "--summary", "--format", form).out
    assert "drops the option `--dry-run`" in out
    assert "option is gone" in out
    assert "environment variable is no longer read" in out
