"""Score claims about APIs against the interpreter. This installs, imports and calls the releases."""

import argparse
import sys
import tempfile
from pathlib import Path

from tests.accuracy import recall, upgrades
from tests.accuracy.categories import score_categories
from tests.accuracy.installs import Installed
from tests.accuracy.pairs import SETS
from tests.accuracy.scoring import api_changes, griffe_claims, score_pair, total, wheelog_claims

COLUMNS = ("Upgrade", "Reader", "False removals", "Unchecked", "Missed", "Only unsure", "Missed names")
COLUMNS += ("Missed methods", "Unsure", "Unsure that resolve")
MISSED_TARGET = "More than 2% of a category is false, or more than 5% of vanished names are missed."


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


def print_head(*columns):
    print()
    print_row(*columns)
    print_row(*["---"] * len(columns))


def score_set(name, work, with_griffe):
    """Print the set's tables and wheelog's mistakes, and return whether it meets every target."""
    print(f"\n## {name}")
    print_head(*COLUMNS)
    rows, tallies = [], []
    for pair in SETS[name]:
        old, new = (Installed(work, pair.project, version) for version in (pair.old, pair.new))
        package, changes = pair.package or pair.project, api_changes(old, new)
        claims = {"wheelog": wheelog_claims(changes)}
        if with_griffe:
            claims["griffe"] = griffe_claims(old, new, package)
        rows.append(score_pair(old, new, package, claims))
        tallies.append(score_categories(old, new, changes))
        for reader, score in rows[-1].items():
            print_score(f"{pair.project} {pair.old} → {pair.new}", reader, score)
    totals = {reader: total([row[reader] for row in rows]) for reader in rows[0]}
    for reader, score in totals.items():
        print_score("all", reader, score)
    categories = {category: total([one[category] for one in tallies]) for category in tallies[0]}
    print_head("Category", "False", "Unchecked")
    for category, tally in categories.items():
        print_row(category, share(tally.false, tally.true + tally.false), len(tally.unchecked))
    ours = totals["wheelog"]
    mistakes = {"false removals": ours.false, "missed": ours.missed, "missed methods": ours.missed_methods}
    mistakes |= {f"false {category}": tally.false for category, tally in categories.items()}
    for title, names in mistakes.items():
        print(f"\nwheelog, {title}:", ", ".join(names) or "none")
    return ours.meets_targets and all(tally.meets_target for tally in categories.values())


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.accuracy", description=__doc__)
    parser.add_argument("--set", action="append", choices=[*SETS, "recall"], help="default: all")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="install here, and reuse what is there")
    parser.add_argument("--no-griffe", action="store_true")
    options = parser.parse_args()
    missed = set()
    with tempfile.TemporaryDirectory() as scratch:
        work = (options.keep or Path(scratch)).resolve()
        chosen = options.set or [*SETS, "recall"]
        for name in filter(SETS.get, chosen):
            if not score_set(name, work, not options.no_griffe):
                missed.add(MISSED_TARGET)
        for name, cases in upgrades.SETS.items() if "recall" in chosen else ():
            if not recall.score_set(name, cases, work):
                missed.add(recall.MISSED_TARGET)
    sys.exit("\n".join(["", *sorted(missed)]) or 0)


if __name__ == "__main__":
    main()
