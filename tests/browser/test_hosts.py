"""The generated folder under other builders and in other people's sites."""

import re
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from tests.support.archives import small_history
from tests.support.browser import ready, served
from tests.support.index import free_port, wait_until_served
from tests.support.links import broken_links
from tests.support.running import commit_everything, git

INSTANT = "theme: {features: [navigation.instant]}"


@pytest.fixture
def project(dist, index, wheelog, browser):
    small_history(dist)
    wheelog("init", "demo", "--install-from", "git+https://example.org/you/wheelog.git")
    commit_everything(wheelog.folder)
    wheelog.env["SITE_URL"] = "https://example.org/repo/"
    wheelog("generate")
    return wheelog


def search_and_compare(page):
    page.keyboard.press("/")
    page.keyboard.type("since_1_1")
    page.keyboard.press("Enter")
    expect(page.locator(".wl-answer")).to_contain_text("first added in 1.1; gone since 2.0")
    page.locator(".wl-excerpt a").first.click()
    expect(page.locator(".wl-chosen mark")).to_have_text("since_1_1")
    ready(page).select_option("[name=to]", "2.0")
    page.get_by_role("button", name="Compare").click()
    page.locator(".wl-record a").first.click()
    expect(page.locator(".a", has_text="since_2_0").get_by_role("link")).to_have_text("2.0")


def test_gh_deploy_serves_under_a_sub_path(project, visit, tmp_path):
    git(tmp_path, "init", "-q", "--bare", "remote.git")
    git(project.folder, "remote", "add", "origin", tmp_path / "remote.git")
    identity = {"GIT_COMMITTER_NAME": "wheelog tests", "GIT_COMMITTER_EMAIL": "tests@example.org"}
    project("gh-deploy", "--strict", program="mkdocs", env=identity)
    git(tmp_path, "clone", "-qb", "gh-pages", "remote.git", "published")
    assert broken_links(tmp_path / "published") == []
    with served(tmp_path / "published") as url:
        search_and_compare(visit(f"{url}changelog/"))


def test_zensical(project, visit):
    project("build", program="zensical")
    with served(project.folder / "site") as url:
        search_and_compare(visit(f"{url}changelog/"))


def test_mkdocs_serve(project, visit):
    address = f"127.0.0.1:{free_port()}"
    with project.start("serve", "--no-livereload", "-a", address, program="mkdocs") as server:
        try:
            wait_until_served(f"http://{address}/repo/")
            search_and_compare(visit(f"http://{address}/repo/changelog/"))
        finally:
            server.terminate()


@contextmanager
def served_with(project, settings):
    with served(project.folder / "site") as url:
        (project.folder / "other.yml").write_text(f"INHERIT: mkdocs.yml\nsite_url: {url}\n{settings}\n")
        project("build", "-f", "other.yml")
        yield f"{url}changelog/demo/"


@pytest.mark.parametrize("settings", [INSTANT, "use_directory_urls: false"])
def test_other_site_settings(project, visit, settings):
    with served_with(project, settings) as url:
        page = visit(url)
        search_and_compare(page)
        expect(page.locator("h1")).to_contain_text("→ 2.0")
        page.get_by_text("← End at 1.1").click()
        expect(page.locator("h1")).to_contain_text("→ 1.1")
        page.go_back()
        expect(page.locator("h1")).to_contain_text("→ 2.0")


@pytest.mark.parametrize("path", ["compare/?from=1.0&to=2.0", "releases/2.0/"])
def test_instant_navigation_draws_no_page_anew_for_a_link_within_it(project, visit, path):
    with served_with(project, INSTANT) as url:
        page, held, fetched = visit(url), [], []
        page.wait_for_load_state("networkidle")
        # Our script starts only once the theme is listening, which is the harder order.
        page.route("**/main.js", lambda route: held.append(route))
        with page.expect_response("**/sitemap.xml"):
            page.goto(url + path, wait_until="commit")
        while not held:
            page.wait_for_timeout(10)
        held.pop().continue_()
        page.unroute("**/main.js")
        ready(page).wait_for_load_state("networkidle")
        page.on("request", lambda request: request.resource_type == "xhr" and fetched.append(request.url))
        page.locator(".wl-record a").first.click()
        page.wait_for_url(re.compile("#f-"))
        page.go_back()
        page.locator(".wl-nav").get_by_text("Files").click()
        expect(page.locator("h1")).to_contain_text(re.compile("files", re.I))
        assert fetched == [f"{url}files/"]
        page.go_back()
        expect(page.locator("h1")).to_contain_text("→ 2.0")


def test_instant_navigation_passes_a_signpost_and_comes_back_to_its_file(project, visit):
    with served_with(project, INSTANT) as url:
        page = visit(f"{url}files/")
        page.wait_for_load_state("networkidle")
        page.get_by_role("link", name="demo/steady.py").click()
        expect(page.locator("h1")).to_have_text("demo/steady.py")
        page.wait_for_load_state("networkidle")
        page.locator(".wl-rows a").first.click()
        expect(page.locator("h1")).to_contain_text("demo 1.0")
        page.go_back()
        expect(page.locator("h1")).to_have_text("demo/steady.py")
        page.get_by_label("File at 1.0").click()
        expect(page.locator(".wl-blame summary")).to_contain_text("demo/steady.py at 1.0")


def test_the_themes_search_finds_history_pages_and_leaves_our_query_alone(project, visit):
    (project.folder / "other.yml").write_text("INHERIT: mkdocs.yml\nplugins: [search]\n")
    project("build", "-f", "other.yml")
    with served(project.folder / "site") as url:
        page = visit(f"{url}changelog/demo/search/?find=since_1_1")
        for _ in ("opened", "reloaded"):
            page.wait_for_load_state("networkidle")
            expect(page.locator(".wl-answer")).to_contain_text("first added in 1.1")
            expect(page.locator("[data-md-toggle=search]")).not_to_be_checked()
            assert page.url.endswith("?find=since_1_1")
            page.reload()
        for query in ("demo/__init__.py", "__init__.py"):
            page.goto(f"{url}changelog/demo/")
            page.get_by_placeholder("Search pages").press_sequentially(query)
            page.locator(".md-search-result__link").first.click()
            expect(page.locator("h1.wl-path")).to_contain_text(query)
