"""`log`: a package's headlines, or the history of one file, word or definition."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from wheelog.cache.briefs import load_briefs
from wheelog.cache.definition_histories import load_symbols
from wheelog.cache.segments import Segment
from wheelog.changelog import Changelog
from wheelog.formats import answering
from wheelog.formats.definition_log import definition_log
from wheelog.formats.text import logs
from wheelog.formats.text.lines import Line
from wheelog.history.events import find_path, match_paths, trace_files
from wheelog.history.symbols import find_symbol
from wheelog.history.words import (
    LONGEST_WORD,
    answer,
    describe_unindexed,
    hunks_holding,
    query_terms,
    words_containing,
)
from wheelog.model.answers import Answer
from wheelog.model.comparison import Brief, Comparison, FinalRange, tree_of
from wheelog.model.errors import UsageError, WheelogError
from wheelog.model.releases import Release
from wheelog.model.tree import ReleaseTree
from wheelog.queries.paths import select_paths
from wheelog.release_notes import ReleaseNotes
from wheelog.wording import headline, status_text


class Reply(NamedTuple):
    answer: Answer
    lines: Iterable[Line]  # read them while the changelog is open


@dataclass(frozen=True)
class LogQuery:
    """What `log` was asked. Wrong usage is refused here, before anything is fetched."""

    path: str | None
    word: str | None
    symbol: str | None
    patch: bool

    def __post_init__(self) -> None:
        if self.symbol is not None and (self.path or self.word is not None):
            raise UsageError("--symbol takes no PATH or -S. To choose among namesakes, give a dotted name.")
        if self.symbol is not None and not self.symbol.strip():
            raise UsageError("--symbol takes a name, such as Image.from_uv_script.")
        if self.word is not None and not 0 < max(map(len, query_terms(self.word)), default=0) <= LONGEST_WORD:
            raise UsageError(f"-S takes words of letters, digits and underscores, up to {LONGEST_WORD} long.")
        if self.patch and not (self.path or self.word or self.symbol):
            raise UsageError(
                "with --patch, give a PATH, -S or --symbol. `wheelog diff` shows a whole release."
            )

    def reply(self, changelog: Changelog) -> Reply:
        found, lines = self._find(changelog)
        return Reply(replace(found, project_status=changelog.status), lines)

    def _find(self, changelog: Changelog) -> Reply:
        tree = changelog.history()
        if self.symbol:
            return self._of_symbol(self.symbol, changelog, changelog.segments(tree))
        if self.word:
            briefs = load_briefs(changelog.cache, changelog.segments(tree))
            return self._of_word(self.word, changelog, briefs, len(tree.releases) - len(briefs))
        if self.path:
            return self._of_file(self.path, changelog, load_briefs(changelog.cache, changelog.segments(tree)))
        summarised, ranges = _summarised(changelog, tree)
        rows = _headlines(tree.shown, summarised)
        return Reply(
            answering.release_log(changelog.package, rows, tree, ranges, summarised),
            logs.headlines_text(rows, ranges, summarised),
        )

    def _of_file(self, typed: str, changelog: Changelog, briefs: Sequence[Brief]) -> Reply:
        groups = trace_files(briefs)
        histories = {path: events for group in groups for path, events in group.histories.items()}
        if not match_paths(typed, histories, changelog.package) and (hint := _mistaken_for_a_path(typed)):
            raise WheelogError(f"no release of {changelog.package} has a file like {typed}. {hint}")
        path = find_path(typed, histories, changelog.package)
        diff = changelog.cache.diff if self.patch else None
        return Reply(
            answering.file_log(changelog.package, path, histories[path], diff),
            logs.events_text(histories[path], diff),
        )

    def _of_word(self, word: str, changelog: Changelog, briefs: Sequence[Brief], skipped: int) -> Reply:
        changes = [change for brief in briefs for change in brief.files]
        paths = {change.path for change in changes}
        wanted = select_paths([self.path], paths, changelog.package) if self.path else paths
        terms = query_terms(word)
        hits = changelog.search(briefs, terms)
        # The answer is about the whole package; a path only narrows the list below it.
        tree = tree_of(briefs)
        lead = answer(hits, tree) if len(terms) == 1 else None
        unseen = "" if hits else describe_unindexed(changes, changelog.cache.diff, skipped)
        longer = words_containing(terms[0], changes, changelog.cache.diff) if lead == [] else []
        hits = [hit for hit in hits if hit.change.path in wanted]
        diff = hunks_holding(terms, changelog.cache.diff) if self.patch else None
        return Reply(
            answering.word_log(changelog.package, word, hits, lead or (), unseen, diff),
            logs.hits_text(word, hits, tree, lead, unseen, longer, diff),
        )

    def _of_symbol(self, typed: str, changelog: Changelog, segments: Sequence[Segment]) -> Reply:
        cache, briefs = changelog.cache, load_briefs(changelog.cache, segments)
        symbol = find_symbol(typed, load_symbols(cache, segments), changelog.package)
        history = definition_log(changelog.package, symbol, briefs, cache, self.patch)
        return Reply(
            history, logs.symbol_text(history, [new.version for (old, new), *_ in briefs if not old])
        )


def changelog_document(changelog: Changelog) -> str:
    """Return the selected releases and their summaries as one Markdown document."""
    from wheelog.formats.markdown.document import changelog_markdown  # Jinja is slow to import

    package, tree = changelog.package, changelog.history()
    summarised, _ = _summarised(changelog, tree)
    left_out = len(changelog.published) - len(tree.shown)
    status = status_text(package, changelog.status) if changelog.status else ""
    return changelog_markdown(package, tree.shown, summarised, left_out, status, changelog.settings)


def _summarised(
    changelog: Changelog, tree: ReleaseTree
) -> tuple[dict[str, Comparison], dict[str, FinalRange]]:
    """Return the comparison that speaks for each readable release, and the ranges of the finals."""
    comparisons = changelog.compare_all(tree)
    ranges = changelog.compare_finals(changelog.finals_before(tree), comparisons)
    wholes = list(map(changelog.cache.compare_range, ranges.values()))
    notes = ReleaseNotes(changelog, [one.pair for one in (*comparisons, *wholes)])
    return {one.version: notes.added_to(one) for one in (*comparisons, *wholes)}, ranges


def _mistaken_for_a_path(typed: str) -> str:
    if re.match(r"v?\d+\.\d", typed):
        return "To choose releases, give --versions; `wheelog diff` compares two."
    if typed.isidentifier():
        return "For a function or class, give --symbol; for any other word, -S."
    return ""


def _headlines(
    releases: Sequence[Release], summarised: Mapping[str, Comparison]
) -> list[tuple[Release, str]]:
    headlines = {version: headline(comparison) for version, comparison in summarised.items()}
    return [(release, headlines.get(release.version) or f"Skipped: {release.gap}") for release in releases]
