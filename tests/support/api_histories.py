"""Seeded histories in which the API, the metadata and the findings all change."""

import random

from tests.support.archives import sdist, wheel

PARAMETERS = ["url", "timeout=5", "retries: int = 2", "proxies=None", "_inner=None"]
PARAMETERS += [f"long: Literal[{'1, ' * 25}] = 1"]


def random_files(rng, version):
    def maybe(text, chance=0.5):
        return text * (rng.random() < chance)

    shared = [one for one in PARAMETERS if rng.random() < 0.75]

    def function(name, indent=""):
        own = [one.replace("5", rng.choice("556")) for one in shared if rng.random() < 0.9]
        head = f"{maybe('async ', 0.1)}def {name}({', '.join(['self'] * bool(indent) + own)}):"
        warns = maybe(f'warnings.warn("use less of {name}", DeprecationWarning)', 0.15) or "pass"
        return f"{indent}{head}\n{indent}    {warns}\n"

    names = ["get", "put", "post", "quiet", "named"]
    holder = rng.choice(["Base", "Child"])
    core = "import warnings\n" + "".join(maybe(function(name), 0.85) for name in names)
    core += maybe(f"LIMIT = {rng.randint(1, 3)}\n", 0.8) + f"BUILD = 'b{rng.random()}'\n"
    core += f"PAGE = '{'x' * rng.choice([1, 300])}{rng.randint(1, 2)}'\n"
    for name, base in (("Base", ""), ("Child", maybe("(Base)", 0.8))):
        core += f"class {name}{base}:\n    size = {rng.randint(1, 2)}\n" + function("send", "    ") * (
            name == holder
        )
    core += maybe("def __getattr__(name):\n    return load(name)\n", 0.2)
    helpers = "".join(maybe(function(f"fake_{number}"), 0.7) for number in range(9))
    files = {
        "demo/__init__.py": f"from .core import *\n__version__ = '{version}'\n",
        "demo/core.py": core,
        "demo/testing.py": f"import warnings\n{helpers}",
        "demo/more.py": maybe(f"def broken(: {version}\n", 0.2) + maybe("def extra(): ...\n"),
        "demo/fast.so": b"\x7fELF\0" + bytes([rng.randint(1, 2)]),
    }
    optional = {
        "hook.pth": f"import demo{rng.randint(1, 2)}\n",
        "demo/py.typed": "",
        "demo/odd.txt": "a\u202eb\n" + maybe("c\u202ed\n"),
        "demo/parts/one.py": "".join(f"def part_{number}(): ...\n" for number in range(3)),
    }
    files |= {f"demo/_{name}.py": command_line(random.Random(f"{name}{core}")) for name in ("cli", "env")}
    optional |= {f"demo/native_{number}.so": b"\x7fELF\0" for number in range(6)}
    return files | {path: text for path, text in optional.items() if rng.random() < 0.5}


def command_line(rng):
    lines = [f"click.option('--{name}')" for name in "abcd"] + [
        f"os.getenv('DEMO_{name}')" for name in "ABCD"
    ]
    lines = [line for line in lines if rng.random() < 0.4]
    doubts = ["os.getenv(f'DEMO_{name}')", "[click.option(f'--{name}') for name in ['a']]", "def broken(:"]
    return "\n".join(["import os, click", *lines, *(line for line in doubts if rng.random() < 0.15)])


def write_history(dist, seed, forks=False):
    """With `forks`, the releases after the first are uploaded in a random order."""
    rng = random.Random(seed)
    details = {}
    for number in range(9):
        version = f"1.{number}"
        headers = [f"Requires-Dist: {name}>={rng.randint(1, 2)}{rng.choice(['', '.0'])}" for name in "xyz"]
        headers += [f"Requires-Dist: demo-core=={version}", "Requires-Dist: w; extra == 'fast'"]
        headers += [f"License: {rng.choice(['MIT', 'BSD-3-Clause'])}", "Classifier: License :: MIT License"]
        headers = "\n".join(header for header in headers if rng.random() < 0.75)
        files = random_files(rng, version)
        if number == seed % 3:
            path = sdist(dist, version, files)
        else:
            files |= {"{data}/scripts/run": "#!python\n"} if rng.random() < 0.5 else {}
            points = "[console_scripts]\nrun = demo:get\n" * (rng.random() < 0.5)
            path = wheel(dist, version, files, headers=headers, entry_points=points)
        details[path.name] = {"yanked": rng.choice([False, False, "broken"])}
        details[path.name] |= {"provenance": "proof"} if rng.random() < 0.5 else {}
    for day, name in enumerate(rng.sample(list(details)[1:], 8) if forks else ()):
        details[name]["upload-time"] = f"2025-03-{10 + 2 * day}T12:00:00Z"
    return details
