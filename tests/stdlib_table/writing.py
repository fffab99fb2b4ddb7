"""Merges what several Pythons say of their standard libraries into the lines of one table."""

import json
import subprocess
from collections import defaultdict
from itertools import groupby
from pathlib import Path

HEADER = "# Written by `make stdlib-table`, and explained in stdlib.py. Do not edit it."


def probe(interpreter):
    """Return the interpreter's minor version, and the facts of its standard library."""
    command = [interpreter, "-I", Path(__file__).with_name("probe.py")]
    answer = json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)
    return answer["minor"], answer["facts"]


def table_of(facts_by_minor):
    """Return the table's text. Words that hold for the same run of versions share a line."""
    oldest, newest = min(facts_by_minor), max(facts_by_minor)
    if missing := set(range(oldest, newest)) - set(facts_by_minor):
        raise SystemExit(f"Python 3.{min(missing)} is missing. Give every version from the oldest on.")
    holds = defaultdict(set)
    for minor, facts in facts_by_minor.items():
        for kind, subject, words in facts:
            # The order of a lineage matters, so it holds or fails as a whole.
            for word in [" ".join(words)] if kind == "lineage" else words:
                holds[kind, subject, word].add(minor)
    lines = defaultdict(list)
    for (kind, subject, word), minors in sorted(holds.items()):
        for first, last in _runs(minors):
            lines[kind, subject, first, last].append(word)
    rows = [
        f"{kind} {subject} {first}-{last if last < newest else ''} {' '.join(words)}"
        for (kind, subject, first, last), words in sorted(lines.items())
    ]
    return "\n".join([HEADER, f"pythons {oldest}-{newest}", *rows, ""])


def _runs(numbers):
    for _, run in groupby(enumerate(sorted(numbers)), lambda pair: pair[1] - pair[0]):
        members = [number for _, number in run]
        yield members[0], members[-1]
