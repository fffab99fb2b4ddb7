"""`fit_site_size`: the oldest releases get pages whose diffs the browser draws, and gzipped patches."""

import gzip
from pathlib import Path

from wheelog.cache.stages import code_version
from wheelog.model.keys import digest_of, key_of
from wheelog.model.text import count
from wheelog.runtime.progress import say
from wheelog.site.build.budget import PATCH, Budget, read_weights, total_size
from wheelog.site.build.root import Root
from wheelog.site.build.staging import StoredOutputs
from wheelog.site.extension import page_html

_START, _END = "<wheelog-page", "</wheelog-page>"


def split_page(html: str) -> tuple[str, str, str]:
    """Split a built page into the theme's markup before wheelog's content, that content, and the rest."""
    start, end = html.find(_START), html.rfind(_END) + len(_END)
    return (html[:start], html[start:end], html[end:]) if 0 <= start < end else (html, "", "")


def lighten(root: Root, prefix: str, sizes: dict[str, int], budget: Budget, outputs: StoredOutputs) -> None:
    """Change the built pages, and their `sizes`, until the site fits. The Markdown stays complete."""
    excess = total_size(sizes) - budget.limit
    # Every package keeps the same number of its newest releases whole.
    by_age = sorted(
        (-age, package, weight.version, weight.folder)
        for package in root.packages()
        for age, weight in enumerate(reversed(read_weights(root, package)))
    )
    lightened: dict[str, list[str]] = {}
    for _, package, version, folder in by_age:
        built = f"{prefix}{package}/{folder}"
        if excess > 0 and built + PATCH in sizes:
            page, patch = built + "index.html", built + PATCH
            before = {name: sizes.pop(name) for name in (page, patch)}
            _replace(root.path / package / folder / "index.md", page, patch, outputs)
            after = {name: outputs.staging.size(name) for name in (page, f"{patch}.gz")}
            excess -= total_size(before) - total_size(after)
            sizes |= after
            lightened.setdefault(package, []).append(version)
    for package, versions in sorted(lightened.items()) if excess <= 0 else ():
        say(
            f"{package}: {count(len(versions), 'release')} up to {versions[-1]} got lighter pages "
            f"and {PATCH}.gz, so that the site fits"
        )


def _replace(source: Path, page: str, patch: str, outputs: StoredOutputs) -> None:
    html, diff = (outputs.staging.take_out(name) for name in (page, patch))
    key = key_of(code_version(__name__), page, *map(digest_of, (source.read_bytes(), html, diff)))
    if not outputs.reuse(key):
        before, _, after = split_page(html.decode())
        light = before + split_page(page_html(source, light=True) or "")[1] + after
        outputs.write(key, {page: light.encode(), f"{patch}.gz": gzip.compress(diff, mtime=0)})
