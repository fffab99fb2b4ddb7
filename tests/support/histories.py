"""Seeded histories in which files are edited, moved, removed, restored and changed back."""

import random

from tests.support.archives import sdist, wheel

WORDS = [f"{stem}{number}" for stem in ("alpha", "beta_", "Gamma") for number in range(25)]
ODD_LINES = [
    b"\n",
    b"\treturn <a> & b  \n",
    b"crlf\r\n",
    b"lone\rcr\n",
    b"caf\xe9\n",
    b'"""\n',
    "日本語 \u202e\n".encode(),
]
PARAMETERS = ["a", "b=1", "c: int = 2", "*", "d=None", "e: str = ''", "**rest"]


def random_line(rng):
    if rng.random() < 0.15:
        return rng.choice(ODD_LINES)
    return "{} = {}.{}({})\n".format(*rng.sample(WORDS, 3), rng.randrange(1000)).encode()


def edited(rng, data):
    lines = [line + b"\n" for line in data.removesuffix(b"\n").split(b"\n")]
    for _ in range(rng.randint(1, 3)):
        at = rng.randrange(len(lines) + 1)
        lines[at : at + rng.randint(0, 2)] = [random_line(rng) for _ in range(rng.randint(0, 3))]
    return b"".join(lines).removesuffix(b"\n" * (rng.random() < 0.15))


def random_module(rng):
    def function(name, indent=""):
        parameters = [parameter for parameter in PARAMETERS if rng.random() < 0.8]
        if not any(parameter.startswith(("d", "e")) for parameter in parameters):
            parameters = [parameter for parameter in parameters if parameter != "*"]
        if rng.random() < 0.2 and parameters[:1] == ["a"]:
            parameters.insert(1, "/")
        prefix = "async " if rng.random() < 0.1 else ""
        return f"{indent}{prefix}def {name}({', '.join(['self'] * bool(indent) + parameters)}): ...\n"

    parts = [function("first"), function("second"), "limit: int = 1\n", "alias = first\n", "def broken(:\n"]
    chosen = [
        part for part, chance in zip(parts, (1, 0.7, 0.5, 0.5, 0.1), strict=True) if rng.random() < chance
    ]
    holder = rng.choice(["Base", "Child"])
    for name, base in (("Base", ""), ("Child", "(Base)" * (rng.random() < 0.8))):
        chosen += [f"class {name}{base}:\n", function("method", "    ") if name == holder else "    pass\n"]
    return "".join(chosen).encode()


def generate_history(folder, seed, length=12, sdists=0, gaps=(), reuse_at=None):
    """Write the archives, and return the readable ones by version. The first few may be sdists.

    At `reuse_at` a file is renamed, and in the next release another takes its path.
    """
    rng = random.Random(seed)
    names = [
        f"demo/{name}" for name in ("a.py", "A.py", "b.py", "sub/a.py", "c d.txt", "é.txt", "e.py", "f.py")
    ]
    files = {name: b"".join(random_line(rng) for _ in range(30)) for name in names[:5]}
    past = []
    paths = {}
    for number in range(length):
        past += files.items()
        for _ in range(rng.randint(1, 4) if number else 0):
            present = sorted(files.keys() & names)
            name, free = rng.choice(present), [other for other in names if other not in files]
            action = rng.choice(["edit", "edit", "edit", "move", "remove", "restore", "binary"])
            if action == "move" and free:
                files[rng.choice(free)] = edited(rng, files.pop(name))
            elif action == "remove" and len(present) > 2:
                del files[name]
            elif action == "restore":
                files.update([rng.choice(past)])
            elif action == "binary":
                files["demo/blob.bin"] = b"\0" * rng.randint(0, 1) + random_line(rng)
            else:
                files[name] = edited(rng, files[name])
        if number == reuse_at:
            reused = min(files.keys() & names, key=lambda name: -len(files[name]))
            files["demo/heir.py"] = files.pop(reused)
        elif number - 1 == reuse_at:
            files[reused] = b"".join(random_line(rng) for _ in range(10))
        files["demo/__init__.py"] = random_module(rng)
        extras = {"hook.pth": "import demo\n"} if rng.random() < 0.3 else {}
        pins = [f"Requires-Dist: {name}>={rng.randint(1, 2)}" for name in "xyz" if rng.random() < 0.7]
        version, headers = f"1.{number}", "\n".join(pins)
        if number < sdists:
            sources = {f"src/{name}": data for name, data in files.items()}
            sources |= {"setup.py": "pass\n", "tests/test_it.py": f"assert {number}\n"}
            paths[version] = sdist(folder, version, sources, headers=headers)
        else:
            paths[version] = wheel(folder, version, files | extras, headers=headers)
        if number in gaps:
            paths.pop(version).write_text("not an archive")
    return paths
