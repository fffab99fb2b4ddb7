"""API changes between two small releases, each spelled as one line."""

from tests.support.archives import wheel
from wheelog.changelog import compare_archives
from wheelog.config.settings import Settings


def files_of(release):
    """One text is `demo.py`. A dictionary holds the files of the package `demo`; `.py` may be left out."""
    if isinstance(release, str):
        return {"demo.py": release}
    files = {"__init__": ""} | release
    return {f"demo/{name}" + ".py" * ("." not in name): text for name, text in files.items()}


def summary_of(dist, old, new):
    archives = wheel(dist, "1.0", files_of(old)), wheel(dist, "2.0", files_of(new))
    with compare_archives(*archives, Settings()) as (comparison, _):
        return comparison.summary


def spelled(change):
    """Such as `breaking f: loses a, gains b`, and `breaking f: removed`."""
    facts = [" ".join(filter(None, (fact.kind, *fact[2:]))) for fact in change.facts]
    what = ", ".join([change.kind] * (change.kind != "changed") + facts)
    return f"{change.category} {change.symbol.removeprefix('demo.')}: {what}"


def changes(dist, old, new):
    return [spelled(change) for change in summary_of(dist, old, new).api]
