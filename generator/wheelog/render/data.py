"""The data that the browser reads. `templates/assets/site.js` describes each file."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from wheelog.compare.files import fold_reason
from wheelog.compare.ledger import Changes, Ledger
from wheelog.compare.summary import is_changelog
from wheelog.config.settings import Settings
from wheelog.history.events import FileGroup, Track
from wheelog.history.weave import Weave
from wheelog.history.words import count_words
from wheelog.model.comparison import Comparison, Event
from wheelog.model.files import Diff, FileChange, Member
from wheelog.model.releases import Release
from wheelog.render import urls
from wheelog.render.diff_html import Colours
from wheelog.render.documents import compact, document, sharded
from wheelog.render.templating import Files
from wheelog.render.wording import fate


def weave_files(group: FileGroup, diff: Diff, colours: Colours) -> Files:
    """The group's weaves under its first path; each other path points there."""
    first, *others = group.paths
    weaves = {"tracks": [_weave(track, diff, colours) for track in group.tracks]}
    pointer = compact({"see": urls.path_id(first)}).encode()
    return {urls.weave_file(first): compact(weaves).encode()} | {
        urls.weave_file(path): pointer for path in others
    }


def postings(changes: Iterable[tuple[int, FileChange]], diff: Diff) -> dict[str, str]:
    """Per word, "path number,added,removed" for each change of one release; trailing defaults are cut."""
    found = defaultdict(list)
    for number, change in changes:
        for word, (added, removed) in count_words(change, diff).items():
            counts = f",{added},{removed}" if removed else f",{added}" if added > 1 else ""
            found[word].append(f"{number}{counts}")
    return {word: ";".join(entries) for word, entries in found.items()}


class Catalogue:
    """Numbers releases and paths in order of appearance, so that a new release renumbers nothing."""

    def __init__(
        self, releases: Sequence[Release], comparisons: Sequence[Comparison], groups: Sequence[FileGroup]
    ):
        self._releases = releases
        self._comparisons = comparisons
        self._groups = groups
        self._position = {release.version: index for index, release in enumerate(releases)}
        paths = dict.fromkeys(change.path for comparison in comparisons for change in comparison.files)
        self._numbers = {path: number for number, path in enumerate(paths)}
        histories = {path: events for group in groups for path, events in group.histories.items()}
        self.histories = {path: histories[path] for path in paths}

    def numbered(self, comparison: Comparison) -> list[tuple[int, FileChange]]:
        return [(self._numbers[change.path], change) for change in comparison.files]

    def files(
        self, words: Iterable[Mapping[str, str]], ledgers: Iterable[Ledger], settings: Settings
    ) -> Files:
        """`words` and `ledgers` hold one entry per comparison."""
        entries, names = self._replay(ledgers)
        index = {
            "package": self._comparisons[0].package,
            "versions": [release.version for release in self._releases],
            "gaps": [index for index, release in enumerate(self._releases) if release.gap],
            "lineLimit": settings.max_line_length,
        }
        documents = {
            "index": index,
            "ledger": entries,
            "paths": [self._path(path, events) for path, events in self.histories.items()],
            "releases": self._release_details(),
            "tracks": self._tracks(),
        }
        files = sharded("words", self._words(words)) | sharded("names", names)
        for name, value in documents.items():
            files |= document(name, value)
        return files

    def _path(self, path: str, events: Sequence[Event]) -> list[object]:
        return [
            path,
            urls.path_id(path),
            len(events),
            self._position[events[-1].version],
            *fate(path, events),
        ]

    def _release_details(self) -> list[dict[str, object]]:
        bumps = {comparison.version for comparison in self._comparisons if comparison.summary.bump_only}
        return [
            {
                "label": release.label,
                "date": release.date,
                "flavor": release.flavor,
                "yanked": release.artifact.yanked,
                "yankReason": release.artifact.yank_reason,
                "provenance": release.artifact.provenance,
                "bumpOnly": release.version in bumps,
                "gap": release.gap,
            }
            for release in self._releases
        ]

    def _tracks(self) -> dict[str, object]:
        # Contents are numbered, because a short hash could be forged to hide a change.
        contents: dict[tuple[object, ...], int] = {}

        def step(event: Event) -> list[int]:
            change, content = event.change, -1
            if member := change.new:
                facts = (member.digest, member.size, member.lines, member.content, fold_reason(member))
                content = contents.setdefault(facts, len(contents))
            return [
                self._position[event.version],
                self._numbers[change.path],
                content,
                change.added,
                change.removed,
            ]

        tracks = [list(map(step, track)) for group in self._groups for track in group.tracks]
        digests: dict[object, int] = {}
        return {
            "tracks": tracks,
            "contents": [
                [str(digest)[:8], digests.setdefault(digest, len(digests)), *rest]
                for digest, *rest in contents
            ],
            "changelogs": [number for path, number in self._numbers.items() if is_changelog(path)],
        }

    def _words(self, words: Iterable[Mapping[str, str]]) -> dict[str, str]:
        merged: dict[str, bytearray] = defaultdict(bytearray)
        for comparison, found in zip(self._comparisons, words, strict=True):
            release = self._position[comparison.version]
            for word, entries in found.items():
                merged[word] += f" {release}:{entries}".encode()
        return {word: merged.pop(word)[1:].decode() for word in list(merged)}

    def _replay(self, ledgers: Iterable[Ledger]) -> tuple[list[Any], dict[str, dict[str, list[Any]]]]:
        """The ledger as JSON entries, and each symbol's and dependency's history for the search."""
        entries = []
        names: dict[str, dict[str, list[Any]]] = defaultdict(lambda: defaultdict(list))

        def remember(key: str, subject: str, text: str | None, url: str | None) -> None:
            history = names[key][subject]
            if text != (history[-1][1] if history else None):
                history.append([release, text, url])

        for comparison, ledger in zip(self._comparisons, ledgers, strict=True):
            release = self._position[comparison.version]
            metadata, api, marks = (_linked(comparison, changes) for changes in ledger[:3])
            entry = {"metadata": metadata, "api": api, "marks": marks, "unstated": ledger.unstated}
            entries.append({"release": release, **entry, "unparsed": ledger.unparsed})
            for name, signature in ledger.signatures.items():
                # Reversed, so that all symbols that end alike are neighbours.
                remember(".".join(name.lower().split(".")[::-1]), name, signature, api[name][1])
            for key, (value, url) in metadata.items():
                field, scope, name = key.split("\n")
                if field == "Requires-Dist" and field not in ledger.unstated:
                    remember(f"{name}:pin", scope, value and value[1], url)
        return entries, names


def _linked(comparison: Comparison, changes: Changes) -> dict[str, tuple[Any, str | None]]:
    places = urls.Places(comparison)
    page = urls.release_url(comparison.version)
    return {key: (value, places.url(place, page)) for key, (value, place) in changes.items()}


def _weave(track: Track, diff: Diff, colours: Colours) -> dict[str, Any]:
    weave = Weave()
    steps = []
    for event in track:
        member: Member | None = event.change.new
        coloured = colours(member)
        weave.advance(diff(event.change.old, member), coloured.lines)
        described = member and {"content": member.content, "size": member.size, "sha256": member.digest}
        step = {"version": event.version, "id": urls.path_id(event.change.path)}
        steps.append(step | {"file": described, "note": coloured.note})
    return {"steps": steps, **weave.export()}
