"""The graphs of calls of a package's stored releases."""

from functools import partial
from typing import NamedTuple

from wheelog.api.inputs import Inputs
from wheelog.cache.package import PackageCache
from wheelog.calls.graph import CallGraph
from wheelog.calls.lookups import Lookups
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
    """Return the release's graph. It takes over what still holds of an `earlier` one, which is used up."""
    read = partial(_calls_of, cache)
    inputs = Inputs(cache.snapshot(release), cache)
    # Where a limit cuts in, or a circle is entered, depends on what was worked out before.
    if not earlier or earlier.lookups.is_near_limit:
        return CallGraph(Lookups(inputs, cache, read), cache)
    lookups = Lookups(inputs, cache, read, earlier.lookups)
    if lookups.is_near_limit or inputs.results.met_circle:
        return call_graph(cache, release)
    return CallGraph(lookups, cache)


def store_calls(cache: PackageCache, member: Member) -> None:
    """Store the routes in a file. If it has no stored reading yet, it gets one from the same parse."""
    _calls_of(cache, member)


def _calls_of(cache: PackageCache, member: Member) -> FileCalls:
    if not (is_python(member) and member.readable):
        return FileCalls()
    return cache.derive(_file_calls, _File(member.digest, member, cache))


def _file_calls(file: _File) -> FileCalls:
    blocks = reading_of(file.member, file.contents).blocks
    return read_calls(file.contents.read(file.member), blocks) if blocks else FileCalls()
