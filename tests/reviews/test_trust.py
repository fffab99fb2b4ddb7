"""A lock file is untrusted. Every address here is a loopback index that the test starts."""

import hashlib
import json
from dataclasses import asdict

import pytest

from tests.support.archives import sdist, wheel
from tests.support.index import Index
from tests.support.upgrades import NEW, review, small_upgrade, uv_lock, write_files


@pytest.fixture
def other(tmp_path):
    """An index that the user has not configured."""
    small_upgrade(tmp_path / "other")
    with Index(tmp_path / "other") as running:
        yield running


def digest(path):
    return f"sha256:{hashlib.sha256(path.read_bytes()).hexdigest()}"


@pytest.fixture
def reviewed(tmp_path, index, monkeypatch):
    monkeypatch.setenv("no_proxy", "*")
    return lambda old, new, **settings: asdict(review(tmp_path, old, new, index_url=index.url, **settings))


def locked_to(index, version, format):
    if format == "uv":
        return uv_lock(("lib", version, f'source = {{ registry = "{index.url}" }}'))
    if format == "pylock":
        wheels = f'wheels = [{{ url = "{index.origin}/files/lib-{version}-py3-none-any.whl" }}]'
        return f'lock-version = "1.0"\n[[packages]]\nname = "lib"\nversion = "{version}"\n{wheels}'
    if format == "poetry":
        source = f'[package.source]\ntype = "legacy"\nurl = "{index.url}"'
        return f'[[package]]\nname = "lib"\nversion = "{version}"\n{source}\n[metadata]\nlock-version = "2.1"'
    if format == "pipenv":
        meta = {"sources": [{"name": "own", "url": index.url}]}
        return json.dumps({"_meta": meta, "default": {"lib": {"version": f"=={version}", "index": "own"}}})
    return f"--index-url {index.url}\nlib=={version}"


@pytest.mark.parametrize("format", ["uv", "pylock", "poetry", "pipenv", "requirements"])
def test_a_name_that_is_locked_elsewhere_is_asked_of_no_index(reviewed, dist, index, other, format):
    small_upgrade(dist)
    result = reviewed(*(locked_to(other, version, format) for version in ("1.0", "2.0")))
    assert index.requests == other.requests == []
    [refusal] = result["not_reviewed"]
    assert refusal["package"] == "lib" and other.origin in refusal["reason"]
    assert [(one["old"], one["new"]) for one in result["changes"]] == [("1.0", "2.0")]


def test_a_second_index_gets_its_names_and_not_the_first_one_s_login(
    reviewed, dist, index, other, monkeypatch
):
    small_upgrade(dist)
    index.login = b"name:secret"
    monkeypatch.setenv("PIP_EXTRA_INDEX_URL", other.url)
    monkeypatch.setenv("WHEELOG_INDEX_USERNAME", "name")
    monkeypatch.setenv("WHEELOG_INDEX_PASSWORD", "secret")
    source = f'source = {{ registry = "{other.url}" }}'
    locks = (uv_lock(("lib", version, source), ("user", "1.0")) for version in ("1.0", "2.0"))
    assert [one["user"] for one in reviewed(*locks)["impacts"]] == ["user"]
    assert all("user" in path for path, _ in index.requests)
    assert all("lib" in path and "Authorization" not in headers for path, headers in other.requests)


def test_a_private_name_that_turns_public_is_a_finding_and_stays_private(reviewed, dist, index, other):
    small_upgrade(dist)
    result = reviewed(locked_to(other, "1.0", "uv"), uv_lock(("lib", "2.0")))
    assert [one["kind"] for one in result["findings"]] == ["changed-source"]
    assert index.requests == other.requests == []


def test_a_lock_s_download_addresses_and_logins_are_not_used(reviewed, dist, index, other):
    small_upgrade(dist)
    secret = other.origin.replace("//", "//name:hunter2@")

    def lock(version):
        file = dist / f"lib-{version}-py3-none-any.whl"
        wheels = f'wheels = [{{ url = "{secret}/files/{file.name}", hash = "{digest(file)}" }}]'
        return uv_lock(
            ("lib", version, wheels), ("tool", "1", f'source = {{ url = "{secret}/tool.zip?t=hunter2" }}')
        )

    result = reviewed(lock("1.0"), lock("2.0"))
    assert (len(index.downloads), other.requests) == (2, [])
    assert [one["package"] for one in result["not_reviewed"]] == ["tool"]
    assert "hunter2" not in json.dumps(result)


@pytest.mark.parametrize("source", ["index", "index without hashes", "folder"])
def test_an_archive_must_match_the_lock_s_hash(reviewed, dist, index, tmp_path, source):
    small_upgrade(dist)
    file = dist / "lib-2.0-py3-none-any.whl"
    locks = "lib==1.0", f"lib==2.0 --hash={digest(file)}"
    if source == "index without hashes":
        index.details[file.name] = {"hashes": {}}
    wheel(dist, "2.0", {"lib/__init__.py": NEW + "# other bytes\n"}, name="lib")
    result = asdict(review(tmp_path, *locks)) if source == "folder" else reviewed(*locks)
    assert "does not match the lock's hashes" in result["not_reviewed"][0]["reason"]
    assert result["changes"][0]["headline"] == "not reviewed"


def test_the_file_that_the_lock_allows_is_the_one_that_is_read(reviewed, dist, index):
    locks = small_upgrade(dist)
    allowed = wheel(dist, "2.0", {"lib.py": "def goes(): ..."}, name="lib", tag="cp312-abi3-linux_x86_64")
    result = reviewed(locks["old.txt"], f"lib==2.0 --hash={digest(allowed)}\nuser==1.0")
    assert result["impacts"] == () and allowed.name in index.downloads


def test_a_package_that_cannot_be_fetched_is_named_and_the_rest_reported(wheelog, dist, index):
    old, new = small_upgrade(dist).values()
    write_files(wheelog.folder, {"old": old + "absent==1.0", "new": new + "absent==2.0"})
    for flags in ((), ("--offline",)):
        result = wheelog.json("review", "old", "new", "--fail-on", "breaking", *flags, status=1)
        assert [(one["package"], one["failed"]) for one in result["not_reviewed"]] == [("absent", True)]
        assert [one["symbol"] for one in result["impacts"]] == ["lib.goes"]


def test_nothing_of_a_release_or_the_project_runs(reviewed, dist, index, tmp_path):
    code = f"import lib\nopen({str(tmp_path / 'ran')!r}, 'w')\n"
    for version in ("1.0", "2.0"):
        wheel(dist, version, {"lib.py": code + f"# {version}", "lib.pth": code}, name="lib")
    write_files(tmp_path / "project", {"setup.py": code, "conftest.py": code})
    assert reviewed("lib==1.0", "lib==2.0")["searched"]["own_files"] == 2
    assert not (tmp_path / "ran").exists()


def pylock(version, file, hash):
    wheels = f'wheels = [{{ name = "{file}", hashes = {{ sha256 = "{hash[7:]}" }} }}]'
    return f'lock-version = "1.0"\n[[packages]]\nname = "lib"\nversion = "{version}"\n{wheels}'


def test_a_lock_may_spell_a_file_s_name_otherwise(reviewed, dist, index):
    small_upgrade(dist)
    file = (dist / "lib-2.0-py3-none-any.whl").rename(dist / "Lib-2.0-py3-none-any.whl")
    source = sdist(dist, "2.0", {"lib.py": NEW}, name="lib")
    lock = pylock("2.0", file.name.lower(), digest(file))
    reviewed(
        "lib==1.0",
        f'{lock}\nsdist = {{ name = "{source.name}", hash = "{digest(source)}" }}',
        no_sdist_notes=True,
    )
    assert file.name in index.downloads and source.name not in index.downloads


def test_a_file_that_the_lock_does_not_list_is_called_so(tmp_path, dist):
    small_upgrade(dist)
    result = review(tmp_path, "lib==1.0", pylock("2.0", "lib-2.0-cp312-abi3-win32.whl", "sha256:" + "a" * 64))
    assert "lib-2.0-py3-none-any.whl is not listed in the lock" in result.not_reviewed[0].reason


def test_an_index_of_uv_counts_as_configured(reviewed, other, monkeypatch):
    monkeypatch.setenv("UV_INDEX", f"ours={other.url}")
    result = reviewed(*(locked_to(other, version, "uv") for version in ("1.0", "2.0")))
    assert (result["not_reviewed"], len(other.downloads)) == ((), 2)
