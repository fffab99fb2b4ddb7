"""A definition's history, the ways to it, pasted tracebacks, and moved code."""

import json
from contextlib import contextmanager
from types import SimpleNamespace
from urllib.parse import quote

import pytest
from playwright.sync_api import expect

from tests.support.archives import wheel
from tests.support.browser import in_modules, ready, served
from tests.support.definitions import function, generate_definitions, parsed_definitions, write_story
from tests.support.running import REPOSITORY, Wheelog
from wheelog.formats.urls import path_id

INSTALLED = "/venv/lib/python3.12/site-packages"


@contextmanager
def built(folder, **more):
    wheelog = Wheelog(folder / "work")
    wheelog("build", "demo", "--find-links", folder / "dist", "--jobs", 1)
    with served(wheelog.folder / "site") as url:
        yield SimpleNamespace(url=f"{url}demo/", site=wheelog.folder / "site", **more)


@pytest.fixture(scope="module")
def story(tmp_path_factory, browser):
    with built(write_story(tmp_path_factory.mktemp("story") / "dist").parent) as site:
        yield site


@pytest.fixture(scope="module")
def shuffled(tmp_path_factory, browser):
    folder = tmp_path_factory.mktemp("shuffled")
    releases, _ = generate_definitions(folder / "dist", seed=1, length=12)
    with built(folder, releases=releases) as site:
        yield site


def file_diff(page, path):
    section = page.locator(f"#f-{path_id(path)}")
    section.scroll_into_view_if_needed()
    return section


def numbers(rows):
    return rows.evaluate_all("rows => rows.map(({dataset}) => Number(dataset.n ?? dataset.o))")


def test_names_match_as_in_python(story, visit):
    cases = json.loads((REPOSITORY / "tests/history/symbol_cases.json").read_text())
    script = """return Promise.all(x.map(async ([typed]) =>
        [typed, ((await m.matchSymbols(site, typed))[0] ?? []).map(({name}) => name)]))"""
    assert in_modules(visit(story.url), "lib/symbols", script, cases) == cases


def test_a_history(story, visit):
    page = visit(f"{story.url}symbols/?name=demo.fetch")
    expect(page.locator("h1")).to_have_text("demo._net.download")
    expect(page.locator(".wl-about").nth(1)).to_have_text(
        "demo.fetch is deprecated as of 2.1: “Use download.”"
    )
    expect(page.locator(".wl-version")).to_have_text(["2.1", "2.0", "1.2", "1.1", "1.0"])
    labels = page.locator(".wl-event > header > .wl-label")
    expect(labels).to_have_text(["renamed", "moved", "cosmetic", "modified", "present"])

    moved, reworded, edited = (page.locator(f"[id='v-{version}']") for version in ("2.0", "1.2", "1.1"))
    expect(moved.locator("del")).to_have_text(["    part_2 = work_part_2(value, part_size)"])
    assert (numbers(moved.locator(".d")), numbers(moved.locator(".a"))) == ([6], [4])
    reworded.scroll_into_view_if_needed()
    expect(reworded.locator("ins")).to_have_text("    return part_0  # <img src=x onerror=alert(1)>")
    reworded.get_by_role("button", name="8 lines").click()
    assert numbers(reworded.locator("[data-n]")) == list(range(3, 15))
    expect(edited.locator("p")).to_have_text("addedgains retries")

    page.get_by_role("button", name="Hide 1 cosmetic change").click()
    expect(reworded).to_be_hidden()
    edited.locator(".wl-version").click()
    expect(ready(page).locator(".wl-chosen")).to_contain_text("def fetch(value, retries=3):")
    assert [path.name for path in story.site.glob("demo/symbols/**/*")] == ["index.html"]


def test_a_name_that_fits_several_or_none(story, visit):
    page = visit(f"{story.url}symbols/?name=build")
    expect(page.locator(".wl-found a")).to_have_text(["demo._image.Image.build", "demo.tools.build"])
    page.locator(".wl-found a").last.click()
    expect(page.locator("h1")).to_have_text("demo.tools.build")
    page.goto(f"{story.url}symbols/?name={quote('<b>absent')}")
    expect(page.locator(".wl-answer")).to_contain_text("No function, method or class <b>absent was found")


def test_search_and_summaries_lead_to_a_history(story, visit):
    page = visit(f"{story.url}search/?find=Image._digest")
    page.locator(".wl-found a", has_text="demo._image.Image._digest").click()
    expect(page.locator(".wl-version")).to_have_text(["1.2", "1.0"])
    page.locator(".wl-search input").fill("download")
    page.get_by_role("option", name="demo._net.download 5 changes, last in 2.1").click()
    expect(page.locator("h1")).to_have_text("demo._net.download")
    page.goto(f"{story.url}releases/1.1/")
    page.locator(".wl-summary li", has_text="gains retries").get_by_role("link", name="history").click()
    expect(page.locator("h1")).to_have_text("demo._net.download")


@pytest.mark.parametrize("where", ["releases/1.2/", "compare/?from=1.0&to=2.1"])
def test_the_name_after_a_hunk_leads_to_the_definition_that_it_changes(story, visit, where):
    page = visit(story.url + where)
    header = file_diff(page, "demo/_image.py").locator(".h span").first
    expect(header).to_have_text("@@ -10,7 +10,7 @@ class Image:")
    header.get_by_role("link", name="History of Image._digest").click()
    expect(page.locator("h1")).to_have_text("demo._image.Image._digest")


def test_every_definition_is_where_the_parser_has_it(shuffled, visit):
    script = r"""const text = (rows, absent) =>
          rows.filter(({sign}) => sign !== absent).map(({html}) => m.textOf(html)).join("").slice(0, -1);
        const [{versions}, paths] = await Promise.all([site.index(), site.paths()]);
        const outlines = [], texts = [];
        for (const {id, path} of paths.filter(({path}) => path.endsWith(".py"))) {
          for (const version of versions)
            for (const {name, first, last} of await m.wholeOutline(site, await m.loadFile(site, id, version)))
              outlines.push([version, name, first, last]);
          for (const event of (await m.historiesEndingIn(site, id)).flatMap(({events}) => events)) {
            const previous = versions[versions.indexOf(event.version) - 1];
            const rows = await m.definitionRows(site, event, previous);
            if (event.old) texts.push([previous, event.old.name, text(rows, "+")]);
            if (event.new) texts.push([event.version, event.new.name, text(rows, "-")]);
          }
        }
        return [outlines, texts];"""
    modules = "lib/symbols diff/outline diff/weave diff/line-html diff/definition-diff"
    outlines, texts = in_modules(visit(shuffled.url), modules, script)
    parsed = {
        (version, f"{path.removesuffix('.py').replace('/', '.')}.{name}"): definition
        for version, files in shuffled.releases.items()
        for path, source in files.items()
        for name, definition in parsed_definitions(source).items()
    }
    assert sorted(outlines) == sorted([*key, *definition.lines[0]] for key, definition in parsed.items())
    assert len(texts) > 100
    assert [text for *_, text in texts] == [parsed[version, name].text.decode() for version, name, _ in texts]


def frame(path, line, name, source=""):
    return f'  File "{path}", line {line}, in {name}\n' + f"    {source}\n    ^^^^\n" * bool(source)


IMAGE = f"{INSTALLED}/demo/_image.py"
DIGEST = "Image._digest last changed in 1.2, 1.0 (the first release shown)"
SLIM = "Slim._digest has had the same code since 1.0 (the first release shown)"
FETCH = "fetch last changed in 2.1 (renamed), 2.0 (moved), 1.1 and 1 earlier release"
STEPS = "return [step(layer) for layer in self.layers]"
FRAMES = [
    (frame(IMAGE, 15, "_digest", STEPS), [DIGEST]),
    (frame(IMAGE, 20, "_digest"), [SLIM]),
    # Of a release that the site does not show: the source line counts, and not its number.
    (frame(IMAGE, 20, "_digest", STEPS), [DIGEST]),
    (frame(IMAGE, 20, "_digest", "return something_else()"), [DIGEST, SLIM]),
    (frame(IMAGE, 13, "step", "return hash(layer)"), [DIGEST]),
    (frame(IMAGE, 15, "<listcomp>", STEPS), [DIGEST]),
    (frame(r"C:\env\Lib\site-packages\demo\_core.py", 2, "fetch"), [FETCH]),
    (frame("/checkout/src/demo/_core.py", 2, "fetch"), [FETCH]),
    (json.dumps(frame(IMAGE, 15, "_digest", STEPS)), [DIGEST]),
    (f"{IMAGE}:15: in _digest\n    {STEPS}\n", [DIGEST]),
    (f"│ {IMAGE}:7 in _digest │\n│   6 │ def _digest(self): │\n│ ❱ 7 │ return self.known_digest │", [SLIM]),
    (f"File {IMAGE}:7, in Image._digest(self)\n      6 def _digest(self):\n----> 7     {STEPS}\n", [DIGEST]),
    (frame(IMAGE, 1, "<module>"), ["This is the file's top level. The file last changed in 1.2"]),
    (
        frame(IMAGE, 3, "unknown"),
        ["No definition of any release fits this frame. The file last changed in 1.2"],
    ),
    (frame(f"{INSTALLED}/other/_vendor/demo/_image.py", 15, "_digest", STEPS), []),
]


def test_each_form_of_a_frame(story, visit):
    script = """return Promise.all(x.map(async (text) => {
        const [list] = (await m.definitionAnswers(site, text)).nodes;
        return [...list.querySelectorAll("li p")].map((answer) => answer.textContent)}))"""
    answers = in_modules(visit(story.url), "search/definitions", script, [text for text, _ in FRAMES])
    assert list(zip(dict(FRAMES), answers, strict=True)) == FRAMES


def test_a_pasted_traceback(story, visit):
    text = (
        f"Traceback (most recent call last):\n{frame('/app/main.py', 3, '<module>', 'run()')}"
        + frame(f"{INSTALLED}/demo/_core.py", 4, "fetch", "part_0 = work_part_0(value, part_size)")
        + frame(IMAGE, 15, "_digest", STEPS) * 3
        + "TypeError: <img src=x onerror=alert(1)>\n"
    )
    page = visit(story.url)
    page.evaluate("text => navigator.clipboard.writeText(text)", text)
    page.locator(".wl-search input").press("ControlOrMeta+v")
    page.keyboard.press("Enter")
    expect(page.locator(".wl-answer")).to_have_text("2 of 3 frames are in demo; the innermost is last.")
    expect(page.locator(".wl-frames p")).to_have_text([FETCH, DIGEST])
    page.locator(".wl-frames p").first.get_by_role("link", name="1.1").click()
    expect(page.locator("[id='v-1.1'] ins").first).to_be_in_viewport()


def test_a_long_traceback_stays_out_of_the_request(story, visit):
    page = visit(story.url)
    asked = []
    page.on("request", lambda request: asked.append(request.url.partition("#")[0]))
    page.locator(".wl-search input").fill(
        "".join(frame(IMAGE, line, "_digest", STEPS) for line in range(150))
    )
    page.keyboard.press("Enter")
    expect(page.locator(".wl-answer")).to_have_text(
        "150 of 150 frames are in demo; the innermost 100 are shown."
    )
    assert max(map(len, asked)) < 8000


def test_code_that_moves_to_another_file_with_an_edit(story, visit):
    page = visit(f"{story.url}releases/2.0/")
    left, arrived = (file_diff(page, f"demo/{name}.py") for name in ("_core", "_net"))
    for _ in ("unified", "side by side"):
        expect(left.locator(".wl-move")).to_have_text("Moved to lines 1–12 of demo/_net.py, with edits")
        expect(arrived.locator(".wl-move")).to_have_text("Moved from lines 3–14 of demo/_core.py, with edits")
        assert numbers(arrived.locator(".wl-moved")) == [1, 2, 3, *range(5, 13)]
        assert [numbers(side.locator(".wl-moved-edit")) for side in (left, arrived)] == [[6], [4]]
        page.get_by_role("button", name="Side by side").click()
    arrived.locator(".wl-move").click()
    assert numbers(left.locator(".wl-chosen")) == [3]


def test_code_that_moves_within_its_file(story, visit):
    links = file_diff(visit(f"{story.url}releases/1.2/"), "demo/order.py").locator(".wl-move")
    expect(links).to_have_text(["Moved to lines 21–29", "Moved from lines 1–9"])


def test_a_copy_and_its_original_link_to_each_other(tmp_path, visit):
    for version, names in enumerate([["client"], ["client", "_client"], ["_client"]], 1):
        wheel(tmp_path / "dist", str(version), {f"demo/{name}.py": function("get", "a") for name in names})
    with built(tmp_path) as site:
        page = visit(f"{site.url}symbols/?name=demo._client.get")
        for name in ("demo.client.get", "demo._client.get"):
            page.locator(".wl-about").get_by_role("link", name=name).click()
            expect(page.locator("h1")).to_have_text(name)
