"""Every link and anchor of a built site."""

from html.parser import HTMLParser
from urllib.parse import unquote, urljoin, urlsplit


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.ids, self.links = [], []
        self.feed(path.read_text("utf-8"))

    def handle_starttag(self, tag, attributes):
        attributes = dict(attributes)
        self.ids += [attributes["id"]] if "id" in attributes else []
        self.links += [attributes[name] for name in ("href", "src", "action") if attributes.get(name)]


def broken_links(site, base="/repo/"):
    pages = {path: Page(path) for path in site.rglob("index.html")}
    assert pages
    broken = [f"{path}: repeated id" for path, page in pages.items() if len(page.ids) != len(set(page.ids))]
    for path, page in pages.items():
        for link in set(page.links):
            url = urlsplit(urljoin(base + path.relative_to(site).as_posix(), link))
            if url.netloc and not url.path.startswith(base):
                continue
            target = site / unquote(url.path.removeprefix(base))
            target = target / "index.html" if target.is_dir() else target
            # With ?at=, the lines are drawn by the browser.
            anchored = url.fragment and not url.query and target in pages
            if not target.is_file() or (anchored and unquote(url.fragment) not in pages[target].ids):
                broken.append(f"{path}: {link}")
    return broken
