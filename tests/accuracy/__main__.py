"""Score claims of removal against the interpreter, beside griffe. This installs and imports the releases."""

import argparse
import sys
import tempfile
from pathlib import Path

from tests.accuracy.installs import Installed
from tests.accuracy.pairs import SETS
from tests.accuracy.scoring import griffe_claims, score_pair, total, wheelog_claims

READERS = {"wheelog": wheelog_claims, "griffe": griffe_claims}
COLUMNS = ("Upgrade", "Reader", "False removals", "Unchecked", "Missed", "Only unsure", "Missed names")
COLUMNS += ("Missed methods", "Unsure", "Unsure that resolve")


def share(part, whole):
    return f"{len(part)} of {len(whole)}" + (f" ({len(part) / len(whole):.1%})" if part else "")


def print_row(*cells):
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def print_score(title, reader, score):
    print_row(
        title,
        reader,
        share(score.false, score.removals),
        len(score.unchecked),
        share(score.missed, score.vanished),
        len(score.only_unsure),
        share(score.missed_names, score.vanished_names),
        share(score.missed_methods, score.vanished_methods),
        share(score.unsure, score.unsure + score.removals + score.unchecked),
        len(score.unsure_served),
    )


def score_set(name, work, readers):
    """Prints its table, and returns wheelog's total."""
    print(f"\n## {name}\n")
    print_row(*COLUMNS)
    print_row(*["---"] * len(COLUMNS))
    rows = []
    for pair in SETS[name]:
        old, new = (Installed(work, pair.project, version) for version in (pair.old, pair.new))
        package = pair.package or pair.project
        rows.append(score_pair(old, new, package, {one: READERS[one](old, new, package) for one in readers}))
        for reader, score in rows[-1].items():
            print_score(f"{pair.project} {pair.old} → {pair.new}", reader, score)
    totals = {reader: total(row[reader] for row in rows) for reader in readers}
    for reader, score in totals.items():
        print_score("all", reader, score)
    return totals["wheelog"]


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.accuracy", description=__doc__)
    parser.add_argument("--set", action="append", choices=SETS, help="default: all")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="install here, and reuse what is there")
    parser.add_argument("--no-griffe", action="store_true")
    options = parser.parse_args()
    met = True
    with tempfile.TemporaryDirectory() as scratch:
        work = (options.keep or Path(scratch)).resolve()
        for name in options.set or SETS:
            score = score_set(name, work, ["wheelog"] if options.no_griffe else READERS)
            for field in ("false", "missed", "missed_methods"):
                print(f"\nwheelog, {field.replace('_', ' ')}:", ", ".join(getattr(score, field)) or "none")
            met &= score.meets_targets
    sys.exit(
        0 if met else "\nMore than 2% of removals are false, or more than 5% of vanished names are missed."
    )


if __name__ == "__main__":
    main()
