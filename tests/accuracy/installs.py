"""Well-known releases, installed in a throw-away folder so that the interpreter can be asked about them."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from packaging.utils import parse_wheel_filename

PROBE = Path(__file__).with_name("probe.py")
WITHOUT_WHEELS = ["dkimpy"]  # emails requires it; nothing else is ever built


class Installed:
    """pip's own settings, such as PIP_INDEX_URL and PIP_FIND_LINKS, say where the wheels come from."""

    def __init__(self, work, project, version):
        self.folder = work / f"{project}-{version}"
        self.site = self.folder / "site"
        if not self.site.exists():
            _pip("download", "--no-deps", "--dest", self.folder, f"{project}=={version}")
            _pip("install", "--no-compile", "--target", self.site, self.wheel)

    @property
    def wheel(self):
        [path] = self.folder.glob("*.whl")
        return path

    def public_names(self, package):
        """Each public module, class, function and method, with its kind and a key that its aliases share."""
        return self._ask("list", package)

    def resolve(self, names):
        """True or False for each name; None where its module cannot be imported here."""
        names = sorted(names)
        return dict(zip(names, self.ask_each("resolves", [(name,) for name in names]), strict=True))

    def ask_each(self, question, subjects):
        """List what the probe's function `question` returns for each tuple of arguments."""
        path = self.folder / "subjects.json"
        path.write_text(json.dumps(subjects))
        return self._ask(question, path) if subjects else []

    def _ask(self, *question):
        answer = self.folder / "answer.json"
        _run(sys.executable, "-I", "-S", PROBE, self.site, answer, *question, cwd=self.folder)
        return json.loads(answer.read_text())


class Wheelhouse:
    """Wheels in one folder, each also installed by itself, so that any lock is a list of folders."""

    def __init__(self, work):
        self._work = work
        self.wheels = work / "wheels"
        self.wheels.mkdir(parents=True, exist_ok=True)

    def lock(self, pins):
        """Map each package that these pins need to its wheel. pip chooses any version left open."""
        listed = self._work / "locks" / "+".join(sorted(pins))
        if not listed.exists():
            with tempfile.TemporaryDirectory() as chosen:
                _pip("wheel", "--wheel-dir", chosen, *pins)
                shutil.copytree(chosen, self.wheels, dirs_exist_ok=True)
                listed.parent.mkdir(exist_ok=True)
                listed.write_text("\n".join(os.listdir(chosen)))
        return {parse_wheel_filename(name)[0]: name for name in listed.read_text().split()}

    def site(self, wheel):
        folder = self._work / "sites" / wheel.removesuffix(".whl")
        if not folder.exists():
            _pip("install", "--no-deps", "--no-compile", "--target", folder, self.wheels / wheel)
        return folder


def _pip(*arguments):
    binary = "--only-binary", ":all:", "--no-binary", ",".join(WITHOUT_WHEELS)
    _run(sys.executable, "-m", "pip", *arguments, *binary, "--disable-pip-version-check")


def _run(*command, cwd=None):
    done = subprocess.run(command, cwd=cwd, stdin=subprocess.DEVNULL, capture_output=True, text=True)
    if done.returncode:
        raise SystemExit(f"{' '.join(map(str, command))} failed:\n{done.stderr[-2000:]}")
