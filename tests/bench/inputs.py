"""The releases that the benchmark works on, and the earlier wheelog that it compares with."""

import compileall
import io
import random
import shutil
import tarfile

from tests.support.archives import wheel
from tests.support.running import REPOSITORY, git
from wheelog.changelog import with_changelog
from wheelog.config.settings import Settings

EARLIER = "38b2a2c"
DJANGO = ("6.0.10", "6.0.11", "6.1a1", "6.1b1", "6.1rc1", "6.1", "6.1.1", "6.1.2", "6.1.3", "6.1.4")


def downloaded(folder, package, **selection):
    """Oldest first. They come from your cache; the index is asked only for what is missing there."""

    def fetch(changelog):
        return changelog.fetch([release.artifact for release in changelog.selected()])

    folder.mkdir(parents=True, exist_ok=True)
    paths = with_changelog(package, Settings(**selection), fetch)
    return [folder / path.name for path in paths if shutil.copy(path, folder)]


def flyte_wheels(folder):
    return downloaded(folder, "flyte", versions="<=2.12.1")


def django_wheels(folder):
    """Each is asked for by its version, since later releases of 6.0 sort between them."""
    return [path for version in DJANGO for path in downloaded(folder, "django", versions=f"=={version}")]


def earlier_wheelog(folder):
    """The environment in which `python -m wheelog` is the earlier release."""
    with tarfile.open(fileobj=io.BytesIO(git(REPOSITORY, "archive", EARLIER))) as archive:
        archive.extractall(folder, filter="data")
    (folder / "templates").rename(folder / "generator/wheelog/templates")
    compileall.compile_dir(folder / "generator", quiet=1)
    return {"PYTHONPATH": str(folder / "generator")}


def write_lookalikes(folder, wheels, packages, length):
    """Stretches of flyte's history under other names. Packages share nothing in the cache."""
    folder.mkdir()
    names = [f"lookalike{number}" for number in range(packages)]
    for number, name in enumerate(names):
        start = number * 37 % (len(wheels) - length + 1)
        for path in wheels[start : start + length]:
            (folder / path.name.replace("flyte", name)).hardlink_to(path)
    return names


def write_long_history(folder, length):
    """40 modules of 40 functions; each release rewrites 4 functions in each of 4 modules."""
    rng = random.Random(1)

    def function(number):
        name, other = (f"name_{rng.randrange(20_000)}" for _ in range(2))
        body = f'    """Use it."""\n    return value.{other}({name})\n\n\n'
        return f"def call_{number}(value, {name}=None):\n{body}"

    modules = [list(map(function, range(40))) for _ in range(40)]
    for release in range(length):
        for module in rng.sample(modules, 4):
            for number in rng.sample(range(40), 4):
                module[number] = function(number)
        files = {f"demo/module_{at}.py": "".join(module) for at, module in enumerate(modules)}
        wheel(folder, f"{release // 100}.{release % 100}", files)
