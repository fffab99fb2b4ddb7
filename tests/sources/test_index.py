"""A real HTTP index: formats, the cache, faults and credentials."""

import gzip
import json
import shutil
import signal
import ssl
import subprocess
import sys
import time

import pytest
import requests
from passlib.apache import HtpasswdFile

from tests.support.archives import sdist, small_history, wheel
from tests.support.index import Index, free_port, wait_until_served
from tests.support.running import tree
from wheelog.config.settings import Settings
from wheelog.model.errors import WheelogError
from wheelog.sources.index import Index as Source

SECOND = "demo-1.1-py3-none-any.whl"
FAST = ("--retries", "0")


@pytest.fixture(autouse=True)
def history(dist):
    small_history(dist)


@pytest.mark.parametrize(("style", "uploaded"), [("json", "2025-03-01T12:00:00Z"), ("html", None)])
def test_listing(index, wheelog, style, uploaded):
    index.style, index.details = style, {SECOND: {"yanked": "too <early>"}}
    releases = wheelog.json("releases", "DEMO")["releases"]
    assert [(release["version"], release["yanked"], release["uploaded"]) for release in releases] == [
        ("1.0", False, uploaded),
        ("1.1", True, uploaded),
        ("2.0", False, uploaded),
    ]
    assert "yanked (too <early>)" in wheelog("releases", "demo").out
    assert index.requests[0][1]["User-Agent"].startswith("wheelog/")
    assert index.downloads == []


def test_odd_but_usable_replies(dist, index, wheelog):
    packed = sdist(dist, "3.0", {"demo/a.py": ""})
    digest = requests.get(f"{index.url}demo/").json()["files"][0]["hashes"]["sha256"]
    index.details = {"demo-1.0-py3-none-any.whl": {"hashes": {"sha256": digest.upper()}, "yanked": None}}
    index.details[SECOND] = {"hashes": {}, "upload-time": None, "unknown": 1}
    index.faults = {"/simple/": [(200, {"Content-Type": "application/json"})]}
    index.faults[packed.name] = [(200, {"Content-Encoding": "gzip"})]
    events = wheelog.json("log", "demo", "METADATA", "--retries", "0")["events"]
    assert [event["version"] for event in events] == ["1.0", "1.1", "2.0", "3.0"]


def test_nothing_is_fetched_twice_and_offline_works(index, wheelog):
    assert "Run once without --offline" in wheelog.error("generate", "demo", "--offline")
    wheelog("diff", "demo", "1.0", "1.1")
    assert "demo-2.0-py3-none-any.whl is not in the cache" in wheelog.error("generate", "demo", "--offline")
    wheelog("generate", "demo", "--out", "online")
    assert len(index.downloads) == len(set(index.downloads)) == 3
    assert [bool(headers["If-None-Match"]) for path, headers in index.requests if "simple" in path] == [
        False,
        True,
    ]
    index.requests.clear()
    wheelog("generate", "demo", "--offline", "--out", "offline")
    assert index.requests == []
    assert tree(wheelog.folder / "offline") == tree(wheelog.folder / "online")


def test_a_fault_fails_the_run_and_leaves_no_trace(dist, index, wheelog):
    out = wheelog.folder / "docs/changelog"
    wheelog("generate", "demo")
    before = tree(out)
    small_history(dist, ["3.0"])
    for where, fault, cause in [
        ("/simple/", (429, {"Retry-After": 1}), "HTTP 429 and asked to wait 1 s"),
        ("/simple/", 503, "HTTP 503"),
        ("/simple/", "stall", "timed out"),
        ("/simple/", "cut", "cut off"),
        ("/simple/", "login", "login page"),
        ("/simple/", "wrong", "valid list of files"),
        ("3.0", 500, "HTTP 500"),
        ("3.0", "stall", "timed out"),
        ("3.0", "cut", "cut off"),
        ("3.0", "wrong", "does not match the hash"),
        ("3.0", (302, {"Location": "http://[bad"}), "not valid for HTTP"),
        ("3.0", 404, "HTTP 404"),
    ]:
        index.faults = {where: [fault]}
        timeout = 0.2 if fault == "stall" else 30
        assert cause in wheelog.error("generate", "demo", *FAST, "--timeout", timeout)
        assert tree(out) == before
        assert len(tree(wheelog.cache / "archives")) == 3
    index.faults = {}
    wheelog("generate", "demo")
    wheelog("generate", "demo", "--out", "clean", "--cache-dir", "clean-cache")
    assert tree(out) == tree(wheelog.folder / "clean")


@pytest.fixture
def waits(monkeypatch):
    """The pauses between attempts, which are noted and not taken."""
    asked = []
    monkeypatch.setattr("tenacity.sleep_using_event", lambda _: asked.append)
    return asked


@pytest.fixture
def fetch(index, wheelog):
    def fetch(*names, **settings):
        source = Source("demo", Settings(index_url=index.url, cache_dir=wheelog.cache, **settings))
        listed = {artifact.filename: artifact for artifact in source.read_listing().artifacts}
        return [path.read_bytes() for path in source.download([listed[name] for name in names])]

    return fetch


def test_passing_faults_are_tried_again(dist, index, fetch, waits):
    index.faults = {"/simple/": [(429, {"Retry-After": 7}), 304], SECOND: ["cut", "wrong", 502]}
    assert fetch(SECOND) == [(dist / SECOND).read_bytes()]
    assert index.downloads.count(SECOND) == 4
    assert waits == [7, 0.5, 0.25, 0.5, 1]


@pytest.mark.parametrize(("fault", "attempts"), [(503, 3), ((429, {"Retry-After": 301}), 1)])
def test_trying_again_has_an_end(index, fetch, waits, fault, attempts):
    index.faults = {"/simple/": [fault] * 9}
    with pytest.raises(WheelogError, match=f"attempts: {attempts}"):
        fetch(retries=2)
    assert (len(index.requests), len(waits)) == (attempts, attempts - 1)


@pytest.mark.parametrize(
    ("where", "fault", "cause"),
    [
        ("/simple/", "drip", "less than 16 KB"),
        (SECOND, "drip", "less than 16 KB"),
        (SECOND, "drip-headers", "timed out"),
    ],
)
def test_a_drip_has_a_deadline(index, fetch, where, fault, cause):
    index.faults = {where: [fault]}
    with pytest.raises(WheelogError, match=cause):
        fetch(SECOND, retries=0, timeout=0.3)


@pytest.mark.skipif(sys.platform == "win32", reason="a test cannot press Ctrl-C there")
def test_the_first_ctrl_c_stops_downloads_that_drip_or_stall(index, wheelog):
    index.faults = {"1.0-py3": ["drip"], SECOND: ["stall"]}
    with wheelog.start("diff", "demo", "1.0", "1.1", "--timeout", "900") as process:
        try:
            while not (len(index.downloads) == 2 and list(wheelog.cache.glob("archives/*/*.partial/*"))):
                assert process.poll() is None
                time.sleep(0.02)
            process.send_signal(signal.SIGINT)
            assert process.wait(10) == 130
        finally:
            process.kill()
    assert list(wheelog.cache.glob("archives/demo/*")) == []


def test_half_an_archive_without_hash_or_length_is_never_kept(dist, index, fetch, waits):
    index.details, index.faults = {SECOND: {"hashes": {}}}, {SECOND: ["half"] * 2}
    with pytest.raises(WheelogError, match="probably cut off"):
        fetch(SECOND, retries=0)
    assert fetch(SECOND) == [(dist / SECOND).read_bytes()]
    assert index.downloads == [SECOND] * 3


def test_half_a_listing_without_a_length_is_announced_and_not_kept(index, wheelog, monkeypatch):
    index.style = "html"
    page = f"<html>{index.listing('demo')}</html>"
    headers = {"Content-Type": "text/html", "Content-Length": None, "ETag": '"whole"'}
    for sent, cut in ((page[: len(page) // 2], True), (page, False)):
        monkeypatch.setattr(index, "listing", lambda _, sent=sent: sent)
        index.faults = {"/simple/": [(200, headers)]}
        result = wheelog("releases", "demo")
        assert ("may have been cut off" in result.err, "demo-2.0" not in result.out) == (cut, cut)
        assert index.requests[-1][1]["If-None-Match"] is None


def test_a_broken_archive_without_a_hash_is_fetched_until_it_is_repaired(dist, index, fetch):
    index.details = {SECOND: {"hashes": {}}}
    whole = (dist / SECOND).read_bytes()
    (dist / SECOND).write_bytes(whole[:100])
    assert fetch(SECOND) == fetch(SECOND, offline=True) == [whole[:100]]
    (dist / SECOND).write_bytes(whole)
    assert fetch(SECOND) == fetch(SECOND) == [whole]
    assert index.downloads == [SECOND] * 2


def test_a_release_against_itself_is_one_download(index, wheelog):
    assert wheelog.json("diff", "demo", "1.1", "1.1")["files"] == []
    assert index.downloads == [SECOND]


def test_a_saved_listing_that_is_damaged_or_was_read_by_older_rules_is_fetched_again(index, wheelog, fetch):
    fetch(SECOND)
    [path] = wheelog.cache.glob("listings/*/demo.json.gz")
    older = json.loads(gzip.decompress(path.read_bytes()))
    del older["reader"]
    path.write_bytes(gzip.compress(json.dumps(older).encode()))
    assert fetch(SECOND, offline=True)
    for saved in (older, {}, [], {"etag": "x", "files": [{"filename": 1}]}):
        path.write_bytes(gzip.compress(json.dumps(saved).encode()))
        assert fetch(SECOND)
        assert index.requests[-1][1]["If-None-Match"] is None
    assert index.downloads == [SECOND]


def test_equal_bytes_under_several_names_and_a_stray_file(dist, index, wheelog):
    for minor in range(8):
        shutil.copy(dist / SECOND, dist / f"demo-3.{minor}-py3-none-any.whl")
    index.details = {SECOND: {"filename": "other-9.0-py3-none-any.whl"}}
    assert "skipped 1 file not named as releases of it" in wheelog("generate", "demo", *FAST, "--jobs", 1).err
    assert len(list((wheelog.folder / "docs/changelog/demo/releases").iterdir())) == 10


def test_a_login_page_is_never_taken_for_an_archive(index, wheelog):
    index.details, index.faults = {SECOND: {"hashes": {}}}, {SECOND: ["login"]}
    assert "login page" in wheelog.error("generate", "demo", *FAST)


def test_an_archive_past_the_limit_is_not_even_fetched(index, wheelog):
    index.details = {SECOND: {"size": 5 * 10**9}}
    assert "1.1 is skipped: the archive is larger than 4 GB" in wheelog("generate", "demo").err
    assert SECOND not in index.downloads


def test_latest_is_the_newest_selected_release(dist, index, wheelog):
    wheel(dist, "3.0rc1", {})
    for flags, version in {(): "3.0rc1", ("--no-pre",): "2.0", ("--versions", "<2"): "1.1"}.items():
        assert wheelog.json("diff", "demo", "1.0", "latest", *flags)["new"]["version"] == version


def test_unknown_names_get_the_nearest(index, wheelog):
    assert "Did you mean 1.1 or 2.0?" in wheelog.error("diff", "demo", "1.0", "1.2")
    assert "no package named deno. Did you mean demo?" in wheelog.error("generate", "deno")
    assert "refused" in wheelog.error("generate", "demo", "--index-url", "http://127.0.0.1:9/", *FAST)
    assert list(wheelog.folder.iterdir()) == []


@pytest.mark.parametrize("source", ["url", "pip", "environment", "netrc"])
def test_credentials_reach_the_index_and_nothing_else(dist, index, wheelog, tmp_path, source):
    index.login = b"user:s3cr3t/@"
    with_login = index.url.replace("//", "//user:s3cr3t%2F%40@")
    (tmp_path / "netrc").write_text("default login user password s3cr3t/@\n")
    flags = ["--index-url", with_login] if source == "url" else []
    wheelog.env |= {
        "url": {},
        "pip": {"PIP_INDEX_URL": with_login},
        "environment": {"WHEELOG_INDEX_USERNAME": "user", "WHEELOG_INDEX_PASSWORD": "s3cr3t/@"},
        "netrc": {"NETRC": str(tmp_path / "netrc")},
    }[source]
    with Index(dist) as file_host:
        index.details = {SECOND: {"url": f"{file_host.origin}/files/{SECOND}"}}
        index.faults = {"2.0": [(302, {"Location": f"{file_host.origin}/files/demo-2.0-py3-none-any.whl"})]}
        runs = [wheelog("init", "demo", "--install-from", "git+https://a:s3cr3t@example.org/w.git", *flags)]
        runs.append(wheelog("build" if source == "url" else "generate", *flags))
        assert [headers["Authorization"] for _, headers in file_host.requests] == [None, None]
    index.login = b"changed"
    runs.append(wheelog("generate", *flags, status=1))
    assert "refused access (HTTP 401)" in runs[-1].err
    assert not any("s3cr3t" in run.out + run.err for run in runs)
    written = tree(wheelog.folder) | tree(wheelog.cache)
    assert [name for name, data in written.items() if b"s3cr3t" in data] == []


def test_the_environments_password_goes_to_the_main_index_only(dist, index, wheelog):
    with Index(dist) as other:
        (wheelog.folder / "mkdocs.yml").write_text(
            f"extra: {{wheelog: {{packages: [demo: {{index_url: '{other.url}'}}]}}}}"
        )
        wheelog(
            "releases", "demo", env={"WHEELOG_INDEX_USERNAME": "user", "WHEELOG_INDEX_PASSWORD": "secret"}
        )
        assert [headers["Authorization"] for _, headers in other.requests] == [None]


def test_a_proxy_is_used(index, wheelog):
    wheelog("releases", "demo", "--index-url", "http://127.0.0.1:9/simple", env={"http_proxy": index.origin})
    assert index.requests[0][0] == "http://127.0.0.1:9/simple/demo/"


def test_a_private_certificate_authority(index, wheelog, tmp_path):
    pem = tmp_path / "server.pem"
    subject = ["-subj", "/CN=127.0.0.1", "-addext", "subjectAltName=IP:127.0.0.1"]
    make = ["openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-keyout", pem, "-out", pem, *subject]
    subprocess.run(make, check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(pem)
    secure = Index(index.folder)
    secure.server.socket = context.wrap_socket(secure.server.socket, server_side=True)
    with secure:
        command = ["releases", "demo", "--index-url", secure.url.replace("http", "https"), "--retries", "0"]
        assert "certificate is not trusted" in wheelog.error(*command)
        assert "demo-2.0" in wheelog(*command, env={"PIP_CERT": str(pem)}).out


def test_a_real_pypiserver_with_a_password(dist, wheelog, tmp_path):
    passwords = HtpasswdFile(tmp_path / "htpasswd", new=True)
    passwords.set_password("user", "secret")
    passwords.save()
    port = free_port()
    options = f"run -i 127.0.0.1 -p {port} -a list,download --disable-fallback".split()
    with subprocess.Popen(
        [sys.executable, "-m", "pypiserver", *options, "-P", passwords.path, dist]
    ) as server:
        try:
            url = f"http://127.0.0.1:{port}/simple/"
            wait_until_served(url)
            assert "HTTP 401" in wheelog.error("generate", "demo", "--index-url", url)
            wheelog("generate", "demo", "--index-url", url.replace("//", "//user:secret@"))
        finally:
            server.terminate()
    assert "since_2_0" in (wheelog.folder / "docs/changelog/demo/releases/2.0/changes.diff").read_text()
