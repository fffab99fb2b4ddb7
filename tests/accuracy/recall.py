"""Score `review` on real upgrades, beside the type checker ty. This installs and runs the releases."""

import argparse
import ast
import json
import re
import subprocess
import sys
import tempfile
import venv
from pathlib import Path
from textwrap import dedent
from typing import NamedTuple

from packaging.utils import canonicalize_name, parse_wheel_filename

import wheelog
from tests.accuracy.installs import Wheelhouse
from tests.accuracy.upgrades import SETS
from tests.support.upgrades import write_files

TRIAL = Path(__file__).with_name("trial.py")
ERRORS = {"ImportError", "AttributeError", "TypeError"}  # of an import, an attribute or a call
LEAST_SHARE = 3 / 4
MISSED_TARGET = "A review has a false `breaking`, or finds fewer than ty or than three quarters."
_DIAGNOSTIC = re.compile(r"^(.+?):(\d+):\d+: error\[([\w-]+)\]", re.MULTILINE)


class Score(NamedTuple):
    error: str  # what the code raises after the upgrade, if anything
    is_counted: bool  # that is an import, attribute or call error
    category: str  # of wheelog's most pressing impact on a right line
    peer: bool  # ty has a new error on a right line
    false: list[str]  # the `breaking` impacts that the run refutes
    unchecked: int  # those that it neither bears out nor refutes


def score(case, work):
    house = Wheelhouse(work)
    old, new = locks(case, house)
    sites = [{name: house.site(wheel) for name, wheel in lock.items()} for lock in (old, new)]
    with tempfile.TemporaryDirectory() as scratch:
        project = Path(scratch).resolve()
        pins = {name: pinned(lock) for name, lock in (("old.txt", old), ("new.txt", new))}
        write_files(project, {"app.py": dedent(case.code).strip(), **pins})
        if (before := run(project, sites[0]))["kinds"]:
            raise SystemExit(f"{case.title}: the code fails before the upgrade: {before['message']}")
        review = wheelog.review(
            *map(project.joinpath, pins), find_links=house.wheels, cache_dir=work / "cache"
        )
        said = [(one, (sites[1].get(one.user, project) / one.path, one.line)) for one in review.impacts]
        claims = [(one, place) for one, place in said if one.category == "breaking"]
        after = run(project, sites[1], {file for _, (file, _) in claims})
        users = [project, *(sites[1][name] for name in new if old.get(name) == new[name])]
        right = right_lines(case, after, users, [project, *sites[1].values()])
        others = [(one, place) for one, place in claims if place not in right]
        false = [f"{one.path}:{one.line} {one.symbol}" for one in refuted(others, after)]
        files = {file for file, _ in right}
        earlier, later = (peer_errors(project, side, files, work) for side in sites)
        return Score(
            "".join(after["kinds"][:1]),
            not ERRORS.isdisjoint(after["kinds"]),
            next((one.category for one, place in said if place in right), ""),
            any((file, line) in right for file, line, _ in later - earlier),
            false,
            len(others) - len(false),
        )


def refuted(claims, outcome):
    """List the impacts whose lines ran without an error, or are in own code that works."""
    passed = statements(outcome["line"]) - statements(outcome["exception"])
    return [
        impact
        for impact, place in claims
        # Running a definition shows nothing of what calls it.
        if (place in passed and not impact.code.startswith(("def ", "async def ", "class ")))
        or not (impact.user or outcome["kinds"])
    ]


def locks(case, house):
    """Return the wheels before and after. Only what the case names moves, and brings what it lacks."""
    old = house.lock(case.old.split())
    moved = {canonicalize_name(pin.partition("==")[0]) for pin in case.new.split()}
    brought = house.lock(case.new.split())
    new = brought | {name: wheel for name, wheel in old.items() if name not in moved}
    return old, {name: wheel for name, wheel in new.items() if name not in case.dropped.split()}


def pinned(lock):
    return "".join(f"{name}=={parse_wheel_filename(wheel)[1]}\n" for name, wheel in lock.items())


def run(project, sites, watched=()):
    answer = project / "answer.json"
    command = [sys.executable, "-IS", TRIAL, answer, json.dumps([*map(str, watched)]), *sites.values()]
    subprocess.run(command, cwd=project, env={}, stdin=subprocess.DEVNULL, capture_output=True, check=True)
    return json.loads(answer.read_text())


def right_lines(case, outcome, users, folders):
    """Return the lines to mend: the last statement of the traceback in code that was not upgraded.

    Where the fault is in a definition that the traceback does not pass, the case names that.
    """
    if case.at and outcome["kinds"]:
        path, _, text = case.at.partition(": ")
        [file] = [folder / path for folder in folders if (folder / path).exists()]
        lines = enumerate(file.read_text().split("\n"), 1)
        return {(file, number) for number, line in lines if text in line}
    frames = [one for one in outcome["frames"] if any(map(Path(one[0]).is_relative_to, users))]
    return statements(frames[-1:])


def statements(places):
    """Return every line of the statements on these lines. Of a block, only the header counts."""
    found = set()
    for file in {file for file, _ in places}:
        lines = {line for other, line in places if other == file}
        for node in ast.walk(ast.parse(Path(file).read_bytes())):
            if isinstance(node, ast.stmt):
                end = node.body[0].lineno if hasattr(node, "body") else node.end_lineno + 1
                start = min(one.lineno for one in [node, *getattr(node, "decorator_list", ())])
                span = range(start, max(end, node.lineno + 1))
                found |= set() if lines.isdisjoint(span) else {(Path(file), line) for line in span}
    return found


def peer_errors(project, sites, files, work):
    """Return the file, line and rule of each error that ty reports in these files."""
    if not files:
        return set()
    if not (empty := work / "empty").exists():
        venv.create(empty)
    command = [sys.executable, "-m", "ty", "check", "--exit-zero", "--output-format", "concise"]
    command += ["--python", empty, *(f"--extra-search-path={site}" for site in sites.values()), *files]
    output = subprocess.run(command, cwd=project, capture_output=True, text=True, check=True).stdout
    return {(project / file, int(line), rule) for file, line, rule in _DIAGNOSTIC.findall(output)}


def meets_targets(scores):
    """Only `breaking` counts as found."""
    counted = [one for one in scores if one.is_counted]
    ours = sum(one.category == "breaking" for one in counted)
    least = max(LEAST_SHARE * len(counted), sum(one.peer for one in counted))
    return ours >= least and not any(one.false for one in scores)


def score_set(name, cases, work):
    """Print the set's table, and return whether it meets every target."""
    print(f"\n## Recall: {name}\n\n| Case | Raises | wheelog | ty | False `breaking` |\n|{' --- |' * 5}")
    scores = []
    for case in cases:
        scores.append(one := score(case, work))
        found = (one.category or "missed", "found" if one.peer else "missed") if one.error else ("", "")
        print(
            "|",
            " | ".join([case.title, one.error or "nothing", *found, ", ".join(one.false)]),
            "|",
            flush=True,
        )
    print()
    for title, chosen in (
        ("fail", [one for one in scores if one.error]),
        ("end in an import, attribute or call error", [one for one in scores if one.is_counted]),
    ):
        breaking, unsure = (sum(one.category == word for one in chosen) for word in ("breaking", "unsure"))
        share = f"{breaking} ({breaking / len(chosen):.0%})" if chosen else "0"
        peer = sum(one.peer for one in chosen)
        print(f"Of {len(chosen)} that {title}: `breaking` {share}, `unsure` {unsure}; ty {peer}.")
    false, unchecked = sum(len(one.false) for one in scores), sum(one.unchecked for one in scores)
    print(f"False `breaking`: {false}. On lines that the runs do not check: {unchecked}.")
    return meets_targets(scores)


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.accuracy.recall", description=__doc__)
    parser.add_argument("--set", action="append", choices=SETS, help="default: all")
    parser.add_argument("--case", default="", metavar="WORD", help="only the cases with this in their title")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="install here, and reuse what is there")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        work = (options.keep or Path(scratch)).resolve()
        met = [
            score_set(name, [case for case in SETS[name] if options.case in case.title], work)
            for name in options.set or SETS
        ]
    sys.exit(0 if all(met) else f"\n{MISSED_TARGET}")


if __name__ == "__main__":
    main()
