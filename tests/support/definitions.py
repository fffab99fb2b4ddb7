"""Definitions as Python's own parser reads them, and the check of wheelog's histories against that."""

import ast
import random
import textwrap
import warnings
from collections import Counter, defaultdict
from functools import lru_cache
from typing import NamedTuple

from tests.support.archives import numbered_lines, wheel
from wheelog.cache.definition_histories import load_symbols
from wheelog.changelog import compare_archives, with_changelog
from wheelog.config.settings import Settings

_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)


class Parsed(NamedTuple):
    lines: tuple  # the first and last of each part
    text: bytes


@lru_cache(maxsize=1024)
def parsed_definitions(source):
    """By name within the module."""
    spans = defaultdict(list)

    def visit(node, prefix):
        for child in ast.iter_child_nodes(node):
            if isinstance(child, _DEFINITIONS):
                first = min(one.lineno for one in (child, *child.decorator_list))
                spans[prefix + child.name].append((first, child.end_lineno))
                if isinstance(child, ast.ClassDef):
                    visit(child, f"{prefix}{child.name}.")
            elif not isinstance(child, ast.expr):
                visit(child, prefix)

    with warnings.catch_warnings(action="ignore"):
        visit(ast.parse(source), "")
    lines = source.split(b"\n")
    return {
        name: Parsed(tuple(parts), b"\n".join(b"\n".join(lines[first - 1 : last]) for first, last in parts))
        for name, parts in spans.items()
    }


def release_definitions(files):
    """By defining name, for a wheel's files."""
    return {
        f"{path.removesuffix('.py').removesuffix('/__init__').replace('/', '.')}.{name}": parsed
        for path, source in files.items()
        if path.endswith(".py")
        for name, parsed in parsed_definitions(source).items()
    }


def code_of(text):
    """Equal for two texts that differ only in comments, formatting and strings that stand alone."""
    with warnings.catch_warnings(action="ignore"):
        tree = ast.parse(b"if 1:\n" + text if text[:1].isspace() else text)
    for node in ast.walk(tree):
        for field in ("body", "orelse", "finalbody"):
            if isinstance(block := getattr(node, field, None), list):
                block[:] = [
                    one
                    for one in block
                    if not (isinstance(one, ast.Expr) and isinstance(getattr(one.value, "value", 0), str))
                ]
    return ast.dump(tree).replace(", kind='u'", "")


def check_histories(symbols, releases):
    """`releases` yields each version with its files. Return how many events of each sort were checked."""
    listed = defaultdict(list)
    histories = defaultdict(set)  # the versions that asking for a defining name shows
    current = {symbol.name for symbol in symbols}
    for symbol in symbols:
        for name in (symbol.name, *symbol.former_names.keys() - current):
            histories[name].update(event.version for event in symbol.events)
        for event in symbol.events:
            listed[event.version] += [] if event.namesake else [event.change]

    counts = Counter()
    before = {}
    for version, files in releases:
        after = release_definitions(files)
        for name in before.keys() | after.keys():
            counts["definitions read"] += name in after
            if name not in before or name not in after or before[name].text != after[name].text:
                assert version in histories[name], f"{version} changed {name}, and is missing"
        for change in listed[version]:
            old, new = change.old and before[change.old.name], change.new and after[change.new.name]
            where = version, change.name
            assert [side and side.lines for side in (old, new)] == [
                side and side.lines for side in (change.old, change.new)
            ], where
            if change.status == "modified":
                assert old.text != new.text, where
                assert change.cosmetic == (code_of(old.text) == code_of(new.text)), where
            elif old and new:
                assert change.old.name != change.name or change.old_path, where
            else:
                assert change.name not in (before if new else after), where
            counts["cosmetic" if change.cosmetic else change.status] += 1
        before = after
    return counts


def traced(package, **settings):
    """The history of every definition."""

    def trace(changelog):
        return load_symbols(changelog.cache, changelog.segments(changelog.history()))

    return with_changelog(package, Settings(**settings), trace)


def compared(folder, old, new):
    """The comparison of two wheels with these files."""
    with compare_archives(wheel(folder, "1", old), wheel(folder, "2", new), Settings()) as (comparison, _):
        return comparison


def function(name, seed, length=6, indent=""):
    """Its code resembles that of no other seed."""
    steps = "".join(f"    {seed}_{at} = work_{seed}_{at}(value, {seed}_size)\n" for at in range(length))
    return textwrap.indent(f"def {name}(value):\n{steps}    return {seed}_0\n", indent)


def generate_definitions(folder, seed, length):
    """Wheels whose functions are edited, reworded, moved, renamed, dropped and restored at random.

    Return each release's files, and per release the defining name of each function that it has.
    """
    rng = random.Random(seed)
    homes = [(module, owner) for module in "abc" for owner in ("", module.upper())]
    state = {f"s{at}": {"name": f"f{at}", "home": rng.choice(homes), "tail": ""} for at in range(12)}
    dropped = set()
    releases, names = {}, {}
    for release in range(length):
        for key in rng.sample(sorted(state), 4) if release else ():
            action = rng.choice(["edit", "edit", "reword", "move", "rename", "drop"])
            if key in dropped or action == "drop":
                dropped ^= {key}
            elif action == "move":
                state[key]["home"] = rng.choice(homes)
            elif action == "rename":
                state[key]["name"] = f"f{key}_{release}"
            else:
                state[key]["tail"] = f" + {release}" if action == "edit" else f"  # as of {release}"
        present = {key: one for key, one in state.items() if key not in dropped}
        files = defaultdict(str, {"demo/__init__.py": ""})
        for module, owner in homes:
            text = f'class {owner}:\n    """Owns."""\n\n' if owner else "\n" * rng.randrange(3)
            for key, one in present.items():
                if one["home"] == (module, owner):
                    text += f"{function(one['name'], key, 8, '    ' * bool(owner))[:-1]}{one['tail']}\n\n"
            files[f"demo/{module}.py"] += text
        version = f"1.{release}"
        wheel(folder, version, files)
        releases[version] = {path: text.encode() for path, text in files.items()}
        names[version] = {
            key: ".".join(filter(None, ("demo", *one["home"], one["name"]))) for key, one in present.items()
        }
    return releases, names


def write_story(folder):
    """Five releases, in which `fetch` is edited, reworded, moved, and renamed behind a deprecated alias."""
    fetch = function("fetch", "part", 10)
    image = (
        f"class Image:\n{function('build', 'layer', indent='    ')}\n"
        "    def _digest(self):\n        def step(layer):\n            return hash(layer)\n\n"
        "        return [step(layer) for layer in self.layers]\n\n\n"
        "class Slim(Image):\n    def _digest(self):\n        return self.known_digest\n"
    )
    exports = "from ._image import Image, Slim\n"
    steady = function("_steady", "still", 30)
    files = {
        "demo/__init__.py": f"{exports}from ._core import fetch\n",
        "demo/_core.py": f"{fetch}\n\n{steady}\n\ndef close():\n    pass\n",
        "demo/_image.py": image,
        "demo/tools.py": "def build():\n    return 1\n\n\ndef close(file):\n    file.close()\n",
    }
    files["demo/order.py"] = numbered_lines(9, "early") + numbered_lines(20, "late")
    wheel(folder, "1.0", files)
    fetch = fetch.replace("(value):", "(value, retries=3):").replace("part_5 =", "part_5 = retries *")
    files["demo/_core.py"] = f"import os\n\n{fetch}\n\n{steady}"
    wheel(folder, "1.1", files)
    fetch = fetch.replace("return part_0", "return part_0  # <img src=x onerror=alert(1)>")
    files["demo/_core.py"] = f"import os\n\n{fetch}\n\n{steady}"
    files["demo/_image.py"] = image.replace("hash(layer)", "id(layer)")
    files["demo/order.py"] = numbered_lines(20, "late") + numbered_lines(9, "early")
    wheel(folder, "1.2", files)
    fetch = fetch.replace("part_2 =", "part_2 = 2 *")
    files |= {"demo/_core.py": f"import os\n\n{steady}", "demo/_net.py": fetch}
    files["demo/__init__.py"] = f"{exports}from ._net import fetch\nfrom ._net import fetch as get\n"
    wheel(folder, "2.0", files)
    files["demo/_net.py"] = fetch.replace("def fetch", "def download")
    files["demo/__init__.py"] = (
        f"import warnings\n{exports}from ._net import download\n\n\ndef __getattr__(name):\n"
        '    if name == "fetch":\n        warnings.warn("Use download.", DeprecationWarning)\n'
        "        return download\n    raise AttributeError(name)\n"
    )
    wheel(folder, "2.1", files)
    return folder
