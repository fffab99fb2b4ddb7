"""The changed line of a package that causes each impact."""

from collections.abc import Iterable

from wheelog.cache.package import PackageCache
from wheelog.compare.meaning import Locator
from wheelog.model.api import Span
from wheelog.model.comparison import Comparison
from wheelog.model.files import Place
from wheelog.python.modules import prefixes
from wheelog.reviews.results import Impact


def find_causes(
    impacts: Iterable[Impact], comparison: Comparison, cache: PackageCache
) -> dict[Impact, Place]:
    """Map each impact to the line that changes its symbol, or else the nearest owner of that."""
    assert comparison.old
    locate = Locator(comparison.files, cache.diff)
    sides = comparison.old.release, comparison.new.release
    causes = {}
    for impact in impacts:
        # Outside quotes, the first code in a message is the parameter that it is about.
        word = "".join(impact.message.partition("“")[0].split("`")[1:2])
        for name in reversed(prefixes(impact.symbol)):
            spans = (cache.facts(release).api.span(name) for release in sides)
            before, after = (None if span == Span() else span for span in spans)
            if (before or after) and (place := locate(before, after, word)):
                causes[impact] = place
                break
    return causes
