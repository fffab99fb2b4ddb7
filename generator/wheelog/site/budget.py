"""Refuse a site that is too large to deploy, and say which settings would make it fit."""

from collections.abc import Mapping

from wheelog.model.errors import WheelogError
from wheelog.model.text import byte_size, count

# Newer releases tend to be larger than the average, so the estimate keeps a margin.
MARGIN = 0.5


def check_budget(sizes: Mapping[str, int], changelog_dir: str, budget: int) -> None:
    total = sum(sizes.values())
    if total <= budget:
        return
    prefix = f"{changelog_dir}/".lstrip("/")
    inside = {name.removeprefix(prefix): size for name, size in sizes.items() if name.startswith(prefix)}
    packages = sorted(
        name.partition("/")[0] for name in inside if name.partition("/")[2] == "data/index.json"
    )

    def below(folder: str) -> dict[str, int]:
        return {name: size for name, size in inside.items() if name.startswith(folder)}

    weights = {package: sum(below(f"{package}/").values()) for package in packages}
    fixed = total - sum(weights.values())
    share = max(budget - fixed, 0) / max(total - fixed, 1)
    lines = [
        f"the site would take {byte_size(total)}, past max_site_size ({byte_size(budget)}). Not written."
    ]
    lines.append(f"  the theme and other pages: {byte_size(fixed)}")
    if not share:
        raise WheelogError("\n".join([*lines, "That alone is past the limit, so raise it."]))
    for package, weight in weights.items():
        pages = below(f"{package}/releases/")
        releases = sum(name.endswith("/index.html") for name in pages)
        # File histories shrink less than release pages do, so only the pages are counted on.
        spare = weight * share - (weight - sum(pages.values()))
        keep = max(int(releases * spare / max(sum(pages.values()), 1) * MARGIN), 2)
        lines.append(f"  {package}: {byte_size(weight)} for {count(releases, 'release')}; try `last: {keep}`")
    lines.append(
        "`no_pre: true`, a `versions` range or a lower `page_budget` shrink it too. Or raise the limit."
    )
    raise WheelogError("\n".join(lines))
