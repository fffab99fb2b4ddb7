"""Histories that fork, made as a project makes them, and the same history as a git repository."""

import random
import re
from datetime import UTC, datetime, timedelta
from functools import cache
from itertools import count

from packaging.version import Version

from tests.support.archives import wheel
from tests.support.oracles import wheel_files
from tests.support.running import git

WORD = re.compile(r"word\d{5}")


def upload_on(index, path, day):
    moment = datetime(2024, 1, 1, tzinfo=UTC) + timedelta(days=day)
    index.details[path.name] = {"upload-time": moment.isoformat()}


def publish(index, version, day, files=None, **options):
    """Upload a wheel, `day` days into the history. Its one module may be given as text."""
    files = files if isinstance(files, dict) else {"demo/__init__.py": files or ""}
    path = wheel(index.folder, version, files, **options)
    upload_on(index, path, day)
    return path


def write_backported(index):
    """A fix in 1.2 and 2.1, a helper that only 1.x has, and a deprecation that both lines made."""
    old, deprecated = "def old():\n    return 1\n", "@deprecated('use run')\ndef old():\n    return 1\n"
    head, fix = "from warnings import deprecated\n", "def run(url):\n    check_length(url)\n    return url\n"
    run, shim = fix.replace("    check_length(url)\n", ""), "def shim():\n    return 'only_here'\n"
    publish(index, "1.0", 0, head + run + old)
    publish(index, "1.1", 10, head + run + old + "LIMIT = 1\n")
    publish(index, "2.0a1", 20, head + run + deprecated + "LIMIT = 2\n")
    publish(index, "2.0", 30, head + run + deprecated + "LIMIT = 2\n")
    publish(index, "2.1", 40, head + fix + deprecated + "LIMIT = 2\n", headers="Requires-Dist: idna>=3")
    files = {"demo/__init__.py": head + fix + deprecated + "LIMIT = 1\n" + shim, "demo/compat.py": "a = 1\n"}
    publish(index, "1.2", 40, files, headers="Requires-Dist: idna>=3")
    publish(index, "1.3", 50, files | {"demo/compat.py": "a = 2\n"}, headers="Requires-Dist: idna>=3")
    publish(index, "3.0", 60, head + fix + "LIMIT = 2\n", headers="Requires-Dist: idna>=3")


def write_prereleased(index):
    """2.0's pre-releases remove two functions and rename a file; 1.x goes on, and 2.1 has no final yet."""
    run, shared = "def run(url):\n    return url\n", "".join(f"SHARED_{n} = {n}\n" for n in range(20))
    before = {"demo/__init__.py": run + "def old(): ...\n", "demo/_a.py": shared + "def _gone(): ...\n"}
    after = {"demo/__init__.py": run, "demo/_b.py": shared}
    candidate = after | {"demo/__init__.py": run + "\n\ndef fresh(): ...\n"}
    publish(index, "1.0", 0, before)
    publish(index, "1.1", 10, before)
    publish(index, "2.0a1", 20, after)
    publish(index, "2.0rc1", 30, candidate)
    publish(index, "2.0", 40, candidate)
    publish(index, "1.2", 50, before)
    publish(index, "1.3", 60, before)
    publish(index, "2.1a1", 70, candidate)


class Project:
    """Makes a seeded history. It knows what each release was made from, without looking at any date.

    No line of text is written twice, except by a backport, so git's answers leave no choice.
    """

    def __init__(self, seed, length=18):
        self.rng = rng = random.Random(seed)
        self.numbers = count()
        self.files = {"1.0.0": {f"demo/m{next(self.numbers)}.txt": self._lines(24) for _ in range(5)}}
        self.parent = {"1.0.0": None}  # in order of upload
        self.fixes = []
        tips = ["1.0.0"]  # of each line; the main one is last
        while len(self.files) < length:
            # Every third release is a backport, where there is a line for it.
            line = rng.randrange(len(tips) - 1) if len(tips) > 1 and len(self.files) % 3 == 0 else -1
            parent = Version(tips[line])
            if parent.is_prerelease:
                version = parent.base_version + "rc1" * (parent.pre[0] == "a" and rng.random() < 0.5)
            elif line == -1 and (rng.random() < 0.4 or len(self.files) == 2):
                version = f"1.{parent.minor + 1}.0" + rng.choice(["a1", ""])
                tips.append(tips[-1])
            else:
                version = f"1.{parent.minor}.{parent.micro + 1}"
            self.files[version], self.parent[version] = self._changed(self.files[tips[line]]), tips[line]
            tips[line] = version
        self.gaps = set(rng.sample(list(self.files)[1:-3], 2))
        self.versions = sorted(self.files.keys() - self.gaps, key=Version)

    def previous(self, version):
        parent = self.parent[version]
        return self.previous(parent) if parent in self.gaps else parent

    def upload(self, index, until=None):
        """Publish the releases two days apart, and return the readable archives."""
        archives = {}
        for day, (version, files) in enumerate(list(self.files.items())[:until]):
            texts = {path: "".join(lines) for path, lines in files.items()}
            archives[version] = publish(index, version, 2 * day, texts)
            if version in self.gaps:
                archives.pop(version).write_text("not an archive")
        return archives

    def _lines(self, length):
        return [f"word{next(self.numbers):05}\n" for _ in range(length)]

    def _changed(self, before):
        rng, files = self.rng, dict(before)
        for path in rng.sample(sorted(files), 2):
            action = rng.choice(["edit", "edit", "edit", "backport", "backport", "rename", "add", "remove"])
            lines, at = files[path], rng.randrange(len(files[path]))
            if action == "rename":
                files[f"demo/m{next(self.numbers)}.txt"] = files.pop(path) + self._lines(1)
            elif action == "add":
                files[f"demo/m{next(self.numbers)}.txt"] = self._lines(24)
            elif action == "remove" and len(files) > 3:
                del files[path]
            elif action == "backport" and self.fixes:
                fix = self.fixes.pop(rng.randrange(len(self.fixes)))
                files[path] = lines + [fix] * self._never_had(before, fix)
            else:
                new = self._lines(rng.randint(1, 2))
                files[path] = lines[:at] + new + lines[at + rng.randint(0, 2) :]
                self.fixes.append(new[0])
        return files

    def _never_had(self, files, line):
        version = next(version for version, shipped in self.files.items() if shipped is files)
        while version and not any(line in lines for lines in self.files[version].values()):
            version = self.parent[version]
        return not version


class Repository:
    """One commit per readable release, on its previous one. Its tag and its subject are the version."""

    def __init__(self, folder, project, archives):
        folder.mkdir()
        self.git = cache(lambda *arguments: git(folder, *arguments, status=(0, 1)).decode())
        git(folder, "init", "-q")
        stream = b""
        for version in project.versions:
            stream += f"commit refs/tags/{version}\ncommitter A <a@example.org> 0 +0000\n".encode()
            stream += f"data {len(version)}\n{version}\n".encode()
            if previous := project.previous(version):
                stream += f"from refs/tags/{previous}\n".encode()
            stream += b"deleteall\n"
            for path, data in wheel_files(archives[version]).items():
                stream += f"M 644 inline {path}\ndata {len(data)}\n".encode() + data + b"\n"
        git(folder, "fast-import", "--quiet", input=stream)
        parents = {project.previous(version) for version in project.versions}
        self.tips = [version for version in project.versions if version not in parents]

    def log(self, *arguments):
        """The versions that `git log` lists, newest first."""
        return self.git("log", "--topo-order", "--format=%s", *arguments).split()

    def changes(self, *arguments):
        """(version, status letter, old path if renamed, path) for each file in `git log --all`."""
        found, version = set(), None
        for line in self.git("log", "--all", "-M", "--name-status", "--format=%s", *arguments).splitlines():
            status, *paths = line.split("\t")
            if paths:
                found.add((version, status[0], paths[0] if paths[1:] else None, paths[-1]))
            elif line:
                version = line
        return found

    def changed_words(self):
        """The words of the lines that any release but the first added or removed."""
        return sorted(set(WORD.findall(self.git("log", "--all", "--min-parents=1", "-M", "-p", "-U0"))))

    def blame(self, version, path):
        """The release behind each line."""
        return re.findall(r"(?m)^summary (.*)", self.git("blame", "--line-porcelain", version, "--", path))

    def credit(self, end, other_end, path, number):
        """The release because of which `end` has this line, and `other_end` lacks it."""
        added = self.blame(end, path)[number - 1]
        if added in self.log(f"{other_end}..{end}"):
            return added
        text = self.git("show", f"{end}:{path}").split("\n")[number - 1]
        [removed] = self.log("-M", f"-S{text}", f"{end}..{other_end}")
        return removed

    def coming_and_going(self, word, *revisions):
        """The releases among these in which the word came and went, or None."""
        turns = self.log("-M", f"-S{word}", *revisions)
        came = [version for version in turns if self.git("grep", word, version)]
        return came[-1] if came else None, turns[0] if turns and turns[0] not in came else None
