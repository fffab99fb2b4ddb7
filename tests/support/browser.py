"""Chromium on a site that is served from loopback, under a sub-path."""

import json
import threading
from contextlib import contextmanager
from functools import partial

from playwright.sync_api import sync_playwright

from tests.support.running import require_program
from wheelog.site.build.server import open_server

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
# Each new window would load its address bar's pop-ups as web pages, which costs more than our page does.
# This list replaces Playwright's, so it goes on with those of Playwright's that matter here.
UNWANTED_FEATURES = """
    WebUIOmniboxPopup WebUIOmniboxAimPopup WebUIOmniboxFullPopup SpareRendererForSitePerProcess
    AimEnabled AvoidUnnecessaryBeforeUnloadCheckSync DestroyProfileOnBrowserClose HttpsUpgrades
    HttpsFirstBalancedModeAutoEnable LensOverlay MediaRouter NetworkTimeServiceQuerying OptimizationHints
    PaintHolding PreconnectToSearch Translate
"""
THRIFTY = [
    "--disable-gpu",
    "--disable-software-rasterizer",
    f"--disable-features={','.join(UNWANTED_FEATURES.split())}",
]


@contextmanager
def chromium(*flags):
    path = require_program("chromium", "google-chrome", "chromium-browser")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=[*QUIET, *flags])


@contextmanager
def served(site, base="/repo/", before_reply=None):
    """`before_reply` gets each request's handler, to add a header or to wait."""
    with open_server(site, 0, base) as server:
        if before_reply:
            plain = server.RequestHandlerClass

            class Handler(plain.func):
                def end_headers(self):
                    before_reply(self)
                    super().end_headers()

            server.RequestHandlerClass = partial(Handler, **plain.keywords)
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}{base}"
        finally:
            server.shutdown()


class Visitor:
    """Opens pages, and collects every console error and every request to another host."""

    def __init__(self, browser):
        self.browser = browser
        self.problems = []
        self.contexts = []

    def __call__(self, url, width=1280, scripts=True, **options):
        context = self.browser.new_context(
            viewport={"width": width, "height": 900},
            java_script_enabled=scripts,
            permissions=["clipboard-read", "clipboard-write"],
            **options,
        )
        self.contexts.append(context)
        page = context.new_page()
        page.on("console", self._note_error)
        page.on("pageerror", lambda error: self.problems.append(str(error)))
        page.on("request", lambda request: "//127.0.0.1:" in request.url or self.problems.append(request.url))
        page.goto(url)
        return ready(page) if scripts else page

    def _note_error(self, said):
        # A test may stop its server while the page is still fetching.
        if said.type == "error" and "ERR_CONNECTION_REFUSED" not in said.text:
            self.problems.append(f"{said.text} {said.location}")

    def close(self):
        for context in self.contexts:
            context.close()


def ready(page):
    page.wait_for_selector("wheelog-page[data-ready], article.md-typeset:not(:has(wheelog-page))")
    return page


def in_modules(page, modules, body, argument=None):
    """Run JavaScript with the site's modules: `m` has their exports, `site` the data, `x` the argument."""
    return page.evaluate(
        f"""async ([modules, x]) => {{
          const root = new URL(document.querySelector("wheelog-page").dataset.root, location.href);
          const starter = document.querySelector("script[src$='/main.js']").src;
          const load = (name) => import(new URL(`scripts/${{name}}.js`, starter));
          const m = Object.assign({{}}, ...await Promise.all([...modules, "lib/site"].map(load)));
          const site = (window.testSite ??= new m.Site(root));
          {body}
        }}""",
        [modules.split(), argument],
    )


def browser_hits(page, words):
    """Per word, {(version, path): (added, removed)} as the search finds it."""
    found = in_modules(
        page,
        "search/index lib/words",
        """return Promise.all(x.map(async (word) => (await m.findHits(site, m.queryTerms(word))).map(
          (hit) => [hit.version, hit.file.path, hit.added, hit.removed])));""",
        words,
    )
    return {word: {(v, p): (a, r) for v, p, a, r in hits} for word, hits in zip(words, found, strict=True)}


def browser_diffs(page, old, new):
    """Per changed file of a range: its paths, counts, both texts as rebuilt, and its hunks.

    Also the number of unchanged files.
    """
    script = r"""const {changes, unchanged} = await m.filesBetween(site, ...x);
        const text = (lines) => lines.map((line) => m.textOf(line.html)).join("");
        const line = (row) => row.sign + m.textOf(row.html).replace(/(?<!\n)$/, "\n\\ No newline\n");
        const files = [];
        for (const change of changes) {
          const before = await m.loadFile(site, change.old?.id, x[0]);
          const after = await m.loadFile(site, change.new?.id, x[1]);
          const rows = m.diffRows(before, after);
          m.addCredits(rows, [before, after], ...x);
          const hunks = m.hunksOf(rows, () => false);
          files.push({
            old_path: change.old?.path, path: change.new?.path, known: change.counts, ...m.countRows(rows),
            one_sided: change.oneSided,
            old: text(before?.lines ?? []), new: text(after?.lines ?? []),
            credits: rows.filter((row) => row.sign !== " ").map((row) => row.credit?.version),
            credited_lines: rows.filter((row) => row.sign !== " ").map((row) => row.credit?.line),
            hunks: hunks.map((hunk) => `${m.headerOf(hunk, rows)}\n${hunk.map(line).join("")}`).join(""),
          });
        }
        return JSON.stringify([files, unchanged]);"""
    modules = "diff/range diff/weave diff/rows diff/credits diff/hunks diff/line-html"
    files, unchanged = json.loads(in_modules(page, modules, script, [old, new]))
    for file in files:
        file.update({key: file[key].encode(errors="surrogateescape") for key in ("old", "new", "hunks")})
    return files, unchanged
