"""API changes between two small releases, each spelled as one line."""

from tests.support.archives import wheel
from wheelog.changelog import compare_archives
from wheelog.config.settings import Settings


def files_of(release):
    """Return the files of a release: one text is `demo.py`, and a dictionary is the package `demo`."""
    if isinstance(release, str):
        return {"demo.py": release}
    files = {"__init__": ""} | release
    return {f"demo/{name}" + ".py" * ("." not in name): text for name, text in files.items()}


def summary_of(dist, old, new, pythons=("", "")):
    """Return the summary of `old` to `new`. `pythons` holds the Requires-Python of each."""
    archives = [
        wheel(dist, version, files_of(release), headers=python and f"Requires-Python: {python}")
        for version, release, python in zip(("1.0", "2.0"), (old, new), pythons, strict=True)
    ]
    with compare_archives(*archives, Settings()) as (comparison, _):
        return comparison.summary


def spelled(change):
    """Return the change as one line, such as `breaking f: loses a, gains b` or `breaking f: removed`."""
    facts = [" ".join(filter(None, (fact.kind, *fact[2:]))) for fact in change.facts]
    what = ", ".join([change.kind] * (change.kind != "changed") + facts)
    return f"{change.category} {change.symbol.removeprefix('demo.')}: {what}"


def changes(dist, old, new, pythons=("", "")):
    return [spelled(change) for change in summary_of(dist, old, new, pythons).api]
