"""Score the notes that wheelog finds for real releases: `python -m tests.accuracy.notes PKG...`.

The judge shares no rule with wheelog. It opens each release's own sdist and the newest one with tarfile,
and takes any short line at the margin that holds the version for a heading. That is crude, so every
disagreement is printed for a person to settle.
"""

import argparse
import random
import re
import tarfile
import zipfile
from collections import Counter
from pathlib import Path

from wheelog import wording
from wheelog.changelog import with_changelog
from wheelog.config.settings import Settings
from wheelog.model.errors import WheelogError
from wheelog.release_notes import ReleaseNotes
from wheelog.wording.sections import summary_rows

NAMED_LIKE_NOTES = re.compile(
    r"(?i)(change|histor|news|release|whats).*(/[^./]+|\.(md|rst|txt))$|/(changes|news|history|changelog)$"
)


def texts_in(path):
    if zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as archive:
            files = {name: archive.read(name) for name in archive.namelist() if NAMED_LIKE_NOTES.search(name)}
    else:
        with tarfile.open(path) as archive:
            wanted = (one for one in archive if one.isfile() and NAMED_LIKE_NOTES.search(one.name))
            files = {one.name: archive.extractfile(one).read() for one in wanted}
    return {name: data.decode(errors="replace").splitlines() for name, data in files.items()}


def spelled(version):
    """A pattern for the version as a whole word, with or without a last ".0"."""
    numbers, rest = re.fullmatch(r"([\d.]*\d)?(.*)", version).groups("")
    short = re.escape(re.sub(r"(?<=\d)(\.\d+)\.0$", r"\1", numbers))
    return re.compile(rf"(?<![\d.]){short}(\.0)?[-.]?{re.escape(rest.lstrip('.'))}(?![-.]?\w)")


def looks_like_heading(line, pattern):
    line = re.sub(r"\]\(.*?\)|<.*?>", "", line).removeprefix("    :version:").rstrip()
    if not (found := pattern.search(line)) or re.match(r"\s\s|[-*+] |\.\. |\[.*\]:", line):
        return False
    before, after = (
        len(re.findall(r"[A-Za-z]+", part)) for part in (line[: found.start()], line[found.end() :])
    )
    return before <= 5 and after <= 4 and not line.endswith((".", ","))


def words(lines):
    return re.findall(
        r"[a-z]{2,}", " ".join(line for line in lines if not re.match(r"\s+:\w+:", line)).lower()
    )


def openings(texts, version):
    """The first words below each line that may head the version's section."""
    pattern = spelled(version)
    for name, lines in texts.items():
        starts = [at + 1 for at, line in enumerate(lines) if looks_like_heading(line, pattern)]
        for start in starts or [0] * bool(pattern.search(Path(name).stem)):
            yield name, words(lines[start : start + 40])[:12]


def judge(note, version, others, texts):
    """Return "right", "missed", "wrong", "none" or "unjudged", and what to show of a disagreement."""
    expected = [(name, opening) for name, opening in openings(texts, version) if opening]
    if not note:
        return ("missed", expected[0]) if expected else ("none", "")
    lines = note.text.split("\n")
    if foreign := [line for line in lines for other in others if looks_like_heading(line, other)]:
        return "wrong", f"holds the heading {foreign[0]!r}"
    own = words(lines)[:12]
    if any(opening[: len(own)] == own for _, opening in expected):
        return "right", ""
    return "wrong" if expected else "unjudged", f"{note.path} starts with {own}, not {expected[:1]}"


def measure(changelog, with_marks):
    tree = changelog.history()
    notes = ReleaseNotes(changelog, tree.pairs)
    sdists = {one.version: one for one in changelog.artifacts if one.kind == "sdist"}
    read = {}

    def texts_of(version):
        if version not in read:
            try:
                [path] = changelog.fetch([sdists[version]])
                read[version] = texts_in(path) if isinstance(path, Path) else {}
            except (KeyError, WheelogError):
                read[version] = {}
        return {f"{version}: {name}": lines for name, lines in read[version].items()}

    newest = [one.version for one in changelog.published if one.version in sdists and not one.prerelease][-1:]
    patterns = {one.version: spelled(one.version) for one in changelog.published}
    tally, marks = Counter(), []
    for pair in tree.pairs:
        if (version := pair[1].version) in tree.bases:
            continue
        note = next((one for one in notes.of(pair).sections if one.version == version), None)
        texts = {name: lines for one in (*newest, version) for name, lines in texts_of(one).items()}
        others = [pattern for other, pattern in patterns.items() if other != version]
        verdict, why = judge(note, version, others, texts)
        tally[verdict] += 1
        if why:
            print(f"  {verdict}: {changelog.package} {version}: {why}")
        if with_marks and pair[0] and note:
            summary = notes.added_to(changelog.compare(*pair)).summary
            text = "\n".join(one.text for one in summary.notes.sections)
            rows = (row.item for row in summary_rows(summary) if row.item.unnamed)
            marks += [(f"{changelog.package} {version}", item, text) for item in rows]
    return tally, marks


def show_mark(release, item, text):
    """Print a mark, and each line of the notes that shares a word's stem with the symbol's last names."""
    print(f"\n{release}: {item.subject.text} {wording.plain(item.parts)}"[:200])
    names = " ".join(
        [*item.subject.text.split(".")[1:][-2:], *(part.text for part in item.parts if part.is_code)]
    )
    stems = {word.lower()[:6] for word in re.findall(r"[A-Z]?[a-z]{4,}|[A-Z]{3,}", names)}
    near = sorted(text.split("\n"), key=lambda line: -sum(stem in line.lower() for stem in stems))
    for line in near[:4]:
        if any(stem in line.lower() for stem in stems):
            print(f"    | {line.strip()[:160]}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("packages", nargs="+")
    parser.add_argument("--last", type=int, default=10)
    parser.add_argument("--marks", type=int, default=0, help='how many "not named" marks to print')
    parser.add_argument("--cache-dir", type=Path)
    parser.add_argument("--find-links", type=Path, action="append", default=[])
    parser.add_argument("--offline", action="store_true")
    given = parser.parse_args()
    settings = Settings(
        last=given.last, cache_dir=given.cache_dir, find_links=tuple(given.find_links), offline=given.offline
    )
    total, marks = Counter(), []
    for package in given.packages:
        try:
            tally, found = with_changelog(package.lower(), settings, lambda one: measure(one, given.marks))
        except WheelogError as error:
            print(f"{package}: not measured: {error}")
            continue
        print(f"{package}: {dict(tally)}", flush=True)
        total, marks = total + tally, marks + found
    for mark in random.Random(0).sample(marks, min(given.marks, len(marks))):
        show_mark(*mark)
    have = total["right"] + total["missed"] + total["wrong"]
    print(f"\n{have} versions have a section in an sdist.")
    print(f"{total['right']} got it, {total['missed']} got none, and {total['wrong']} got a wrong one.")
    print(f"{total['none']} have none, and {total['unjudged']} got notes that the judge did not find.")
    if given.marks:
        print(f'There are {len(marks)} "not named" marks.')


if __name__ == "__main__":
    main()
