"""Output folders: incremental, the same as a cold run, and whole whatever happens."""

import os
import random
import resource
import signal
import sqlite3
import time

import pytest

from tests.support.archives import small_history, wheel
from tests.support.histories import generate_history
from tests.support.running import tree


def assert_like_a_cold_run(wheelog, *flags, command="generate", out="out"):
    cold = f"cold-{len(list(wheelog.folder.iterdir()))}"
    wheelog(command, "demo", *flags, "--out", cold, "--cache-dir", f"{cold}-cache", "--jobs", "1")
    assert tree(wheelog.folder / out) == tree(wheelog.folder / cold)


def stamps(folder):
    return {name: (folder / name).stat().st_mtime_ns for name in tree(folder)}


def test_one_new_release_fetches_one_archive_and_rewrites_little(dist, index, wheelog):
    out = wheelog.folder / "out"
    generate_history(dist, seed=1)
    newest = dist / "demo-1.11-py3-none-any.whl"
    newest.rename(dist.parent / newest.name)
    wheelog("generate", "demo", "--out", out)
    before, contents = stamps(out), tree(out)
    wheelog("generate", "demo", "--out", out)
    assert stamps(out) == before

    (dist.parent / newest.name).rename(newest)
    index.requests.clear()
    wheelog("generate", "demo", "--out", out)
    assert index.downloads == [newest.name]
    rewritten = {name for name, stamp in stamps(out).items() if stamp != before.get(name)}
    assert rewritten == {name for name, data in tree(out).items() if data != contents.get(name)}
    assert {name.split("/")[2] for name in rewritten if "/releases/" in name} == {"1.10", "1.11"}
    assert_like_a_cold_run(wheelog)


def test_backports_yanks_and_deletions_come_out_right(dist, index, wheelog):
    releases = wheelog.folder / "out/demo/releases"

    def update():
        wheelog("generate", "demo", "--out", "out")
        assert_like_a_cold_run(wheelog)
        return (releases / "2.0/index.md").read_text()

    small_history(dist)
    assert "# demo 1.1__" in update()
    small_history(dist, ["1.2"])
    assert "# demo 1.2__" in update()
    index.details = {"demo-2.0-py3-none-any.whl": {"yanked": "oops"}}
    assert "2.0 is yanked" in update()
    index.details = {}
    (dist / "demo-1.2-py3-none-any.whl").unlink()
    assert "yanked" not in update()
    assert not (releases / "1.2").exists()


def test_the_build_date_stands_in_one_place(dist, wheelog):
    for out, epoch in (("a", "0"), ("b", "1750000000")):
        wheelog(
            "generate",
            "demo",
            "--find-links",
            small_history(dist),
            "--out",
            out,
            env={"SOURCE_DATE_EPOCH": epoch},
        )
    assert tree(wheelog.folder / "a/demo") == tree(wheelog.folder / "b/demo")
    assert "Built on 1970-01-01" in (wheelog.folder / "a/index.md").read_text()


def test_an_unreadable_release_is_a_labelled_gap(dist, wheelog):
    (small_history(dist) / "demo-1.1-py3-none-any.whl").write_text("not a zip")
    assert (
        "1.1 is skipped: the archive is broken"
        in wheelog("generate", "demo", "--find-links", dist, "--out", "o").err
    )
    pages = {name: data.decode() for name, data in tree(wheelog.folder / "o/demo").items() if ".md" in name}
    assert "**skipped**" in pages["index.md"]
    assert "not compared" in pages["releases/1.1/index.md"]
    assert "# demo 1.0__py3-none-any.whl → 2.0__" in pages["releases/2.0/index.md"]
    assert "/1.1/index.md) is skipped" in pages["releases/2.0/index.md"]


@pytest.mark.parametrize(("command", "inside"), [("generate", "demo/"), ("build", "")])
def test_files_of_others_are_never_touched(dist, index, wheelog, command, inside):
    small_history(dist)
    theirs, out = wheelog.folder / "theirs", wheelog.folder / "out"
    theirs.mkdir()
    (theirs / "index.md").write_text("mine")
    assert "did not write it" in wheelog.error(command, "demo", "--out", theirs)
    assert tree(theirs) == {"index.md": b"mine"}

    wheelog(command, "demo", "--out", out)
    (out / inside / "CNAME").write_text("example.org")
    (out / inside / ".git/refs").mkdir(0o700, parents=True)
    (out / "demo/releases/3.0").mkdir()
    (out / "demo/releases/3.0/changes.diff").write_text("mine")
    small_history(dist, ["3.0"])
    before = tree(out)
    assert "will not overwrite it" in wheelog.error(command, "demo", "--out", out)
    assert tree(out) == before
    (out / "demo/releases/3.0/changes.diff").unlink()
    wheelog(command, "demo", "--out", out)
    assert (out / inside / "CNAME").read_text() == "example.org"
    assert (out / inside / ".git/refs").stat().st_mode & 0o777 == 0o700
    other = "build" if command == "generate" else "generate"
    assert "did not write it" in wheelog.error(other, "demo", "--out", out)


def test_a_run_goes_on_when_nobody_reads_its_progress(dist, index, wheelog):
    small_history(dist)
    run = wheelog.start("build", "demo")
    run.stdout.close()
    run.stderr.close()
    assert run.wait() == 0
    assert (wheelog.folder / "site/demo/index.html").is_file()


def test_damaged_output_is_repaired(dist, index, wheelog):
    small_history(dist)
    wheelog("generate", "demo", "--out", "out")
    (wheelog.folder / "out/demo/releases/1.1/changes.diff").write_text("edited")
    (wheelog.folder / "out/demo/data/manifest.json").unlink()
    wheelog("generate", "demo", "--out", "out")
    assert_like_a_cold_run(wheelog)


@pytest.mark.parametrize("damage", ["garbage", "truncated", "values", "rows"])
def test_a_damaged_cache_is_rebuilt(dist, index, wheelog, damage):
    generate_history(dist, seed=2, length=9)
    wheelog("log", "demo", "METADATA")
    for path in [path for path in wheelog.cache.rglob("*") if path.is_file()]:
        data = path.read_bytes()
        if damage in ("garbage", "truncated"):
            path.write_bytes(b"garbage" * 999 if damage == "garbage" else data[: len(data) // 2])
        elif path.suffix == ".sqlite":
            with sqlite3.connect(path) as store:
                store.execute("DELETE FROM blobs" if damage == "rows" else "UPDATE blobs SET value = 'x'")
            store.close()
    assert "is damaged" in wheelog("generate", "demo", "--out", "out", "--jobs", "2").err
    assert_like_a_cold_run(wheelog)


@pytest.mark.parametrize("room", [100, 40_000, 300_000])
def test_a_full_disk(dist, index, wheelog, room):
    """A limit on file size stands in: writes fail part-way, in the download, the store or the site."""
    small_history(dist)
    wheelog("build", "demo")
    before = tree(wheelog.folder / "site")
    wheel(dist, "3.0", {"demo/big.txt": "text\n" * 5000})
    full = wheelog.error(
        "build", "demo", preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))
    )
    assert "Free some disk space" in full
    assert tree(wheelog.folder / "site") == before
    wheelog("build", "demo")
    assert_like_a_cold_run(wheelog, command="build", out="site")


def test_a_run_that_was_killed_between_its_two_renames(dist, index, wheelog):
    small_history(dist)
    wheelog("generate", "demo", "--out", "out")
    out = wheelog.folder / "out"
    (out / "demo/CNAME").write_text("example.org")
    whole = tree(out)
    (out / "demo").rename(out / ".demo.wheelog-old")
    wheelog("generate", "demo", "--out", "out")
    assert tree(out) == whole


def test_two_runs_at_once(dist, index, wheelog):
    generate_history(dist, seed=3)
    runs = [wheelog.start("build", "demo") for _ in range(2)]
    errors = [run.communicate()[1] for run in runs]
    assert [run.returncode for run in runs] == [0, 0], errors
    assert len(index.downloads) == 12
    assert_like_a_cold_run(wheelog, command="build", out="site")


@pytest.mark.parametrize("how", ["ctrl-c", "kill"])
def test_a_run_that_is_stopped_at_random_moments(dist, index, wheelog, how):
    site = wheelog.folder / "site"
    generate_history(dist, seed=4, length=24)
    wheelog("build", "demo", "--out", "clean", "--cache-dir", "clean-cache")
    wheelog("build", "demo", "--versions", "<1.3")
    whole = [tree(site), tree(wheelog.folder / "clean")]
    rng = random.Random(5)
    for progress_lines in (0, 1, 1, 1, 2, 2, 1):
        asked = len(index.requests)
        run = wheelog.start("build", "demo", "--jobs", "2", start_new_session=True)
        while len(index.requests) == asked and run.poll() is None:
            time.sleep(0.01)
        for _ in range(progress_lines):
            run.stderr.readline()
        time.sleep(rng.random() * 0.3)
        if how == "kill":
            run.kill()
        elif run.poll() is None:
            os.killpg(run.pid, signal.SIGINT)
        errors = run.communicate(timeout=60)[1].decode()  # ends only when the workers have gone too
        assert tree(site) in whole
        if how == "ctrl-c":
            assert "Traceback" not in errors
            assert run.returncode != 130 or errors.endswith("interrupted\n")
    wheelog("build", "demo")
    assert tree(site) == whole[1]
    assert sorted(path.name for path in wheelog.folder.iterdir()) == ["clean", "clean-cache", "site"]


def test_folders_keep_their_modes(dist, index, wheelog):
    small_history(dist)
    wheelog("build", "demo")
    modes = {"site": 0o700, "site/demo": 0o750, "site/demo/releases": 0o555}
    for name, mode in modes.items():
        (wheelog.folder / name).chmod(mode)
    small_history(dist, ["3.0"])
    wheelog("build", "demo")
    assert {name: (wheelog.folder / name).stat().st_mode & 0o777 for name in modes} == modes
    assert [path.name for path in wheelog.folder.iterdir()] == ["site"]


def test_a_folder_that_is_made_anew_after_a_kill_between_the_renames(dist, index, wheelog):
    small_history(dist)
    wheelog("build", "demo")
    site, backup = wheelog.folder / "site", wheelog.folder / ".site.wheelog-old"
    (site / "CNAME").write_text("example.org")
    whole = tree(site)
    site.rename(backup)
    site.mkdir()
    (site / "notes.txt").write_text("mine")
    assert str(backup) in wheelog.error("build", "demo")
    assert (tree(backup), tree(site)) == (whole, {"notes.txt": b"mine"})
    (site / "notes.txt").unlink()
    wheelog("build", "demo")
    assert tree(site) == whole


def test_a_killed_run_is_undone_by_a_run_for_another_package(dist, index, wheelog):
    small_history(small_history(dist), name="other")
    wheelog("generate", "demo", "other", "--out", "out")
    out = wheelog.folder / "out"
    whole = tree(out)
    (out / "demo").rename(out / ".demo.wheelog-old")
    wheelog("generate", "other", "--out", "out")
    assert tree(out) == whole


def test_a_folder_of_the_users_inside_the_cache(dist, index, wheelog):
    small_history(dist)
    theirs = wheelog.cache / "served/site"
    theirs.mkdir(parents=True)
    (theirs / "notes.txt").write_text("mine")
    assert "did not write it" in wheelog.error("build", "demo", "--out", theirs)
    assert tree(theirs) == {"notes.txt": b"mine"}


def test_pages_follow_titles_and_overrides(dist, index, wheelog):
    small_history(dist)
    folder = wheelog.folder
    for name in ("docs", "overrides", "linked"):
        (folder / name).mkdir()
    (folder / "mkdocs.yml").write_text(
        "site_name: Mine\ntheme: {name: material, custom_dir: overrides}\nnav: [index.md, about.md]\n"
        "not_in_nav: /changelog/**\nmarkdown_extensions: [{wheelog: {docs_dir: elsewhere}}]\n"
        "extra: {wheelog: {packages: [demo]}}\n"
    )
    (folder / "docs/index.md").write_text("# Home\n")
    (folder / "docs/about.md").write_text("First title\n===\n[A link](missing.md)\n")
    (folder / "overrides/partials").symlink_to(folder / "linked")
    (folder / "overrides/footer.html").write_text("Moved footer")
    (folder / "linked/logo.html").write_text("First logo")

    def built():
        wheelog("build")
        return (folder / "site/changelog/demo/releases/2.0/index.html").read_text()

    assert wheelog("build").err.count("contains a link") == 1
    (folder / "docs/about.md").write_text("Second title\n===\n")
    assert "Second title" in built()
    (folder / "linked/logo.html").write_text("Second logo")
    assert "Second logo" in built()
    (folder / "overrides/partials").unlink()
    (folder / "overrides/partials").mkdir()
    assert "Moved footer" not in built()
    (folder / "overrides/footer.html").rename(folder / "overrides/partials/footer.html")
    assert "Moved footer" in built()
    wheelog("build", "--out", "cold", "--cache-dir", "cold-cache")
    assert tree(folder / "site") == tree(folder / "cold")
