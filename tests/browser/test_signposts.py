"""The addresses of unchanged files and of former names, which have no page of their own."""

import re
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

from tests.support.archives import numbered_lines, wheel
from tests.support.browser import ready, served
from tests.support.running import Wheelog
from wheelog.formats.urls import history_folder, path_id

ODD = "demo/</title><img src=x onerror=alert(1)>$&.txt"
STEADY = {
    "demo/steady.py": numbered_lines(300, "steady"),
    "demo/style.css": "a {\tcolor: red }  \r\n\u202e<b>",
    "demo/empty.py": "",
    "demo/logo.png": b"\0logo",
    ODD: "odd\n",
}
CONFIG = """\
site_name: Mine
theme: {name: material, font: false}
plugins: []
markdown_extensions: [wheelog]
extra: {wheelog: {packages: [demo], find_links: [../dist], jobs: 1}}
"""


def start_project(folder):
    for number, name in enumerate(("first", "second", "third"), 1):
        wheel(folder / "dist", f"{number}.0", STEADY | {f"demo/{name}.py": numbered_lines(29 + number)})
    wheelog = Wheelog(folder / "work")
    (wheelog.folder / "mkdocs.yml").write_text(CONFIG)
    (wheelog.folder / "docs").mkdir()
    (wheelog.folder / "docs/index.md").write_text("# Mine\n")
    wheelog("build")
    return wheelog


@pytest.fixture(scope="module")
def project(tmp_path_factory, browser):
    wheelog = start_project(tmp_path_factory.mktemp("signposts"))
    with served(wheelog.folder / "site") as url:
        yield SimpleNamespace(wheelog=wheelog, url=f"{url}changelog/demo/")


def follow(page, url):
    page.goto(url, wait_until="commit")
    return ready(page)


@pytest.mark.parametrize(
    ("program", "flags", "settings"),
    [
        ("mkdocs", ["--strict"], "use_directory_urls: false"),
        ("zensical", [], ""),
        ("wheelog", ["--merge"], ""),
    ],
)
def test_each_builder_keeps_the_addresses_with_their_release_and_lines(
    project, visit, program, flags, settings
):
    folder = project.wheelog.folder
    (folder / f"{program}.yml").write_text(f"{CONFIG}site_dir: {program}\n{settings}\n")
    project.wheelog("build", "-f", f"{program}.yml", *flags, program=program)
    with served(folder / program) as url:
        url += "changelog/demo/"
        page = visit(f"{url}releases/1.0/")
        page.get_by_role("link", name="demo/steady.py").click()
        expect(page.locator(".wl-blame summary")).to_contain_text("demo/steady.py at 1.0")
        follow(page, f"{url}{history_folder('demo/steady.py')}?at=latest#L250-L251")
        expect(page.locator(".wl-chosen")).to_contain_text(["steady_250 = 250", "steady_251 = 251"])
        expect(page.locator(".wl-chosen").first).to_be_in_viewport()
        assert page.url.endswith("&at=3.0#L250-L251")
        follow(page, f"{url}{history_folder('demo/first.py')}?at=2.0#L31")
        expect(page.locator(".wl-chosen")).to_contain_text("line_31 = 31")
        expect(page.locator(".wl-blame .wl-notice")).to_have_text(
            "demo/first.py was renamed to demo/second.py in 2.0. In 2.0 it is demo/second.py."
        )


def test_an_unchanged_file_has_its_row_its_diff_and_its_view(project, visit):
    page = visit(f"{project.url}files/")
    page.get_by_role("link", name="demo/steady.py").click()
    expect(page.locator("h1")).to_have_text("demo/steady.py")
    expect(page).to_have_title("demo/steady.py - Mine")
    expect(page.locator("#v-1\\.0")).to_contain_text(re.compile(r"added\+300 −0 · [\d.]+ KB, in the first"))
    page.get_by_label("Diff of 1.0").click()
    expect(page.locator(".wl-rows .a")).to_have_count(300)
    page.get_by_label("File at 1.0").click()
    expect(page.locator(".wl-blame .wl-credit")).to_have_text(["1.0"])
    page.select_option("[name=at]", "2.0")
    page.get_by_role("button", name="View").click()
    expect(page.locator(".wl-blame summary")).to_contain_text("demo/steady.py at 2.0")
    for _ in range(3):  # a signpost is no step in the browser's history
        page.go_back()
    expect(page.locator("h1")).to_have_text("demo files")


@pytest.mark.parametrize("path", STEADY)
def test_a_packed_file_has_its_exact_text(project, visit, path):
    page = follow(visit(project.url), f"{project.url}{history_folder(path)}?at=2.0")
    expect(page.locator("h1")).to_have_text(path)
    expect(page).to_have_title(f"{path} - Mine")
    text = page.evaluate(
        """async ([root, id]) => {
          const main = document.querySelector("script[src$='main.js']").src;
          const load = (name) => import(new URL(`scripts/${name}.js`, main));
          const [{ Site }, { loadFile }, { textOf }] =
            await Promise.all(["lib/site", "diff/weave", "diff/line-html"].map(load));
          const { lines } = await loadFile(new Site(new URL(root)), id, "3.0");
          return lines.map(({ html }) => textOf(html)).join("");
        }""",
        [project.url, path_id(path)],
    )
    is_binary = isinstance(STEADY[path], bytes)
    assert text == ("" if is_binary else STEADY[path])
    expect(page.get_by_text("Binary file: 5 B, sha256")).to_have_count(int(is_binary))


def test_a_former_name_leads_to_the_whole_history_and_to_its_row(project, visit):
    page = visit(project.url)
    page.set_viewport_size({"width": 800, "height": 300})
    follow(page, f"{project.url}{history_folder('demo/first.py')}#v-1.0")
    expect(page.locator("h1")).to_have_text("demo/third.py")
    expect(page.get_by_text("demo/first.py is another name that this file had.")).to_be_attached()
    expect(page.locator(".wl-rows tbody tr")).to_have_count(3)
    expect(page.locator(".wl-rows tbody tr").last).to_be_in_viewport()


def test_the_shared_page_says_so_if_no_release_has_the_file(project, visit):
    page = visit(f"{project.url}files/unchanged/?file=gone-py-000000000000")
    expect(page.locator(".wl-blame")).to_contain_text("No release shown here has such a file")


def test_a_copied_link_outlasts_a_first_change_and_a_further_rename(tmp_path, visit):
    wheelog = start_project(tmp_path)
    with served(wheelog.folder / "site") as url:
        url += "changelog/demo/"
        page = visit(url)
        links = [
            follow(page, f"{url}{history_folder(f'demo/{name}.py')}?at=1.0#L7").url
            for name in ("steady", "first")
        ]
        later = {"demo/steady.py": "changed = 1\n", "demo/fourth.py": numbered_lines(33)}
        wheel(tmp_path / "dist", "4.0", STEADY | later)
        wheelog("build")
        for link, name, line in zip(links, ("steady", "fourth"), ("steady_7", "line_7"), strict=True):
            page.goto(link, wait_until="commit")
            expect(page.locator("h1")).to_have_text(f"demo/{name}.py")
            expect(page.locator(".wl-chosen")).to_contain_text(f"{line} = 7")
            assert page.url.startswith(url + history_folder(f"demo/{name}.py"))
