"""What a lock's site may not tell: every name and byte of its files is searched."""

import gzip
import json

import pytest
import zstandard

from tests.support.archives import wheel
from tests.support.index import Index
from tests.support.running import tree
from tests.support.upgrades import NEW, OLD, uv_lock, write_files

OWN = {"ownfolder/ownfile.py": "import lib, secretpkg\nownword = lib.goes()\nsecretpkg.goes()\n"}
OWN |= {"ownfolder/ownbroken.py": "import lib\ndef ownbad(:\n"}
OWN_WORDS, PRIVATE_WORDS = {"ownfolder", "ownfile", "ownword", "ownbroken"}, {"secretpkg", "secretline"}


def told(*folders):
    """The secret words that the files hold, unpacked."""

    def unpacked(data):
        if data.startswith(zstandard.FRAME_HEADER):
            return zstandard.decompress(data)
        return gzip.decompress(data) if data.startswith(b"\x1f\x8b") else data

    files = [name.encode() + unpacked(data) for folder in folders for name, data in tree(folder).items()]
    assert files
    words = {*OWN_WORDS, *PRIVATE_WORDS, "secretrepo", "secretlost"}
    return {word for word in words if any(word.encode() in data.lower() for data in files)}


@pytest.fixture
def private(tmp_path, dist, index):
    wheel(dist, "1.0", {"lib.py": OLD}, name="lib")
    wheel(dist, "2.0", {"lib.py": NEW}, name="lib")
    for version, code in (("1.0", OLD), ("2.0", NEW)):
        files = {"secretpkg.py": f"from lib import goes as secretline\n{code}"}
        wheel(tmp_path / "private", version, files, name="secretpkg", headers="Requires-Dist: lib<2")
    with Index(tmp_path / "private") as running:
        yield running


def test_own_code_and_private_packages_are_only_counted_unless_settings_ask(wheelog, private):
    wheelog.env["PIP_EXTRA_INDEX_URL"] = private.url
    source = f'source = {{ registry = "{private.url}" }}'
    lock = uv_lock(
        ("lib", "1.0"),
        ("secretpkg", "1.0", source, 'dependencies = [{ name = "lib" }]'),
        ("secretlost", "1.0", source),
        ("secretrepo", "1.0", 'source = { git = "https://example.org/secretrepo.git#abc" }'),
    )
    settings = "site_name: Mine\nnot_in_nav: '*'\nextra:\n  wheelog:\n    lock: ownfolder/uv.lock\n"
    write_files(wheelog.folder, OWN | {"ownfolder/uv.lock": lock, "mkdocs.yml": settings})
    output = wheelog.folder / "docs", wheelog.folder / "site"

    wheelog("build", "--show-private", "--show-own-code", status=1)
    assert told(*output) == OWN_WORDS | PRIVATE_WORDS | {"secretrepo", "secretlost"}
    wheelog("build", "--show-private", status=1)
    assert told(*output) == PRIVATE_WORDS | {"secretrepo", "secretlost"}
    wheelog("build", "--show-own-code")
    assert told(*output) == OWN_WORDS
    wheelog("build")
    assert told(*output) == set()

    assert not any(private.origin.encode() in data for data in tree(output[1]).values())
    home = (output[1] / "changelog/index.html").read_text("utf-8")
    for said in (
        "1 breaking in your code",
        "1 breaking in locked packages",
        "With breaking impacts: 1",
        "held back by a private package",
        "Left out as private: 3 packages",
        "Of these, 1 could not be read",
        "Impacts on your code are only counted",
    ):
        assert said in home
    [row] = json.loads((output[1] / "changelog/outdated.json").read_bytes())["packages"]
    assert (row["clear_to"], row["withheld"]) == ("1.0", {"own": {"breaking": 1}, "locked": {"breaking": 1}})


@pytest.mark.parametrize("sign", ["login", "own index", "extra index", "index line"])
def test_a_package_is_private_where_the_lock_does_not_say_so_itself(wheelog, private, sign):
    lock, flags = "lib==1.0\nsecretpkg==1.0\n", []
    if sign == "login":
        private.login = b"name:word"
        lock, flags = "secretpkg==1.0", ["--index-url", private.url.replace("//", "//name:word@")]
    elif sign == "own index":
        entry = f"extra:\n  wheelog:\n    packages:\n      - secretpkg: {{index_url: '{private.url}'}}\n"
        write_files(wheelog.folder, {"mkdocs.yml": entry})
    elif sign == "extra index":
        lock = f"--extra-index-url {private.url}\n{lock}"
    else:
        lock, flags = f"--index-url {private.url}\nsecretpkg==1.0", ["--index-url", private.url]
    write_files(wheelog.folder, {"pins.txt": lock})
    said = wheelog("generate", "--lock", "pins.txt", "--out", "pages", *flags).err
    assert "Left out as private: 1 package" in said and told(wheelog.folder / "pages") == set()
