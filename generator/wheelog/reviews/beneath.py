"""What an upgrade changes in and beneath the functions that the project's own code calls. It is no impact."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial

from wheelog.cache.call_graphs import call_graph
from wheelog.calls.beneath import changed_in_newer, moved_from
from wheelog.changelog import Changelog, with_changelog
from wheelog.python import routes
from wheelog.reviews.installations import Swap
from wheelog.reviews.packages import Archive
from wheelog.reviews.results import CallChanges, ChangeBeneathCall
from wheelog.reviews.tasks import Tasks
from wheelog.reviews.uses.shapes import Use

LONGEST_CHAIN = 5  # definitions, with the one that is called
MOST_NAMED = 3


def changes_beneath_calls(swaps: Iterable[Swap], own: Sequence[Use], tasks: Tasks) -> list[CallChanges]:
    """List each thing that the project calls and that can reach changed code, at its first call."""
    calls: dict[str, Use] = {}
    for use in sorted(own, key=lambda use: (use.path, use.line)):
        if use.target.call and use.how == "reference":
            calls.setdefault(use.target.name, use)
    work = {}
    for old, new in swaps:
        if old and new:
            tops = {module.partition(".")[0] for module in new.modules}
            if theirs := {name: use for name, use in calls.items() if name.partition(".")[0] in tops}:
                work[old, new] = new.package, partial(_in_upgrade, old, new, theirs)
    return [one for found in tasks.run(work, "following calls").values() for one in found]


def _in_upgrade(old: Archive, new: Archive, calls: Mapping[str, Use]) -> list[CallChanges]:
    def find(changelog: Changelog) -> Iterator[CallChanges]:
        releases = changelog.sync([old.release, new.release])
        before, after = (call_graph(changelog.cache, release) for release in releases)
        origins, seen = moved_from(before, after), set()
        for name, use in calls.items():
            starts = after.run_by(_route(name))
            if not starts or starts[0] in seen:
                continue
            seen.add(starts[0])
            if found := changed_in_newer(starts, before, after, origins, LONGEST_CHAIN):
                nearest = tuple(
                    ChangeBeneathCall(one.via[-1], one.status, one.via) for one in found[:MOST_NAMED]
                )
                yield CallChanges(
                    new.package, old.version, new.version, starts[0], use.path, use.line, len(found), nearest
                )

    return with_changelog(new.package, new.settings, lambda changelog: list(find(changelog)))


def _route(name: str) -> routes.Route:
    """Return the route to what a use names."""
    return f"{routes.IMPORT} {routes.route_of(name)}"
