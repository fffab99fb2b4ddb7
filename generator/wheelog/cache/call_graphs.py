"""The graphs of calls of a package's stored releases."""

from typing import NamedTuple

from wheelog.api.inputs import Inputs
from wheelog.cache.package import PackageCache
from wheelog.calls.graph import CallGraph
from wheelog.model.files import Contents, Member
from wheelog.model.releases import Release
from wheelog.python.calls import FileCalls, read_calls
from wheelog.python.reader import is_python, reading_of


class _File(NamedTuple):
    """A file as an argument of `derive`."""

    cache_key: str
    member: Member
    contents: Contents


def call_graph(cache: PackageCache, release: Release, earlier: CallGraph | None = None) -> CallGraph:
    """Return the release's graph. What still holds of an `earlier` one is not worked out again."""

    def read(member: Member) -> FileCalls:
        if not (is_python(member) and member.readable):
            return FileCalls()
        return cache.derive(_file_calls, _File(member.digest, member, cache))

    inputs = Inputs(cache.snapshot(release), cache)
    # Where a limit cuts in depends on what was worked out before.
    if earlier and not earlier.resolver.inputs.met_limit:
        inputs.keep_results_of(earlier.resolver.inputs)
    return CallGraph(inputs, cache, read)


def _file_calls(file: _File) -> FileCalls:
    blocks = reading_of(file.member, file.contents).blocks
    return read_calls(file.contents.read(file.member), blocks) if blocks else FileCalls()
