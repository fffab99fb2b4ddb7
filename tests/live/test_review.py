"""Published upgrades that broke another package, and the releases of that package which mended it."""

import pytest

import wheelog
from tests.support.upgrades import write_files
from wheelog.reviews.report.text import review_text
from wheelog.reviews.results import Remedy

pytestmark = pytest.mark.live

UPGRADES = {
    "flask": ("werkzeug", "2.3.7", "3.0.0"),
    "black": ("click", "8.0.4", "8.1.0"),
    "typer": ("click", "8.1.8", "8.2.0"),
    "starlette": ("httpx", "0.27.2", "0.28.0"),
    "environs": ("marshmallow", "3.26.1", "4.0.0"),
    "openai": ("httpx", "0.27.2", "0.28.0"),
}


def breaking(folder, user, version):
    package, *sides = UPGRADES[user]
    write_files(folder, {side: f"{user}=={version}\n{package}=={side}\n" for side in sides})
    result = wheelog.review(*(folder / side for side in sides))
    assert (result.not_reviewed, result.searched.packages) == ((), 2)
    return [one for one in result.impacts if one.category == "breaking"]


@pytest.mark.parametrize(
    ("user", "version", "path", "line", "word"),
    [
        ("flask", "2.2.2", "flask/app.py", 30, "url_quote"),
        ("black", "22.1.0", "black/__init__.py", 1409, "_unicodefun"),
        ("typer", "0.15.3", "typer/core.py", 378, "make_metavar"),
        ("starlette", "0.36.3", "starlette/testclient.py", 429, "`app`"),
        ("environs", "9.5.0", "environs/__init__.py", 58, "__version_info__"),
        ("openai", "1.55.0", "openai/_base_client.py", 857, "`proxies`"),
    ],
)
def test_a_real_breakage_is_found(tmp_path, user, version, path, line, word):
    [impact] = [one for one in breaking(tmp_path, user, version) if (one.path, one.line) == (path, line)]
    assert impact.user == user and word in f"{impact.symbol} {impact.message}"


@pytest.mark.parametrize(("user", "version"), [("flask", "2.3.3"), ("black", "22.3.0"), ("typer", "0.16.0")])
def test_a_release_that_works_shows_no_break(tmp_path, user, version):
    assert breaking(tmp_path, user, version) == []


def reviewed(folder, package, sides, locked="", code=""):
    write_files(folder, {side: f"{locked}\n{package}=={side}\n" for side in sides} | {"app.py": code})
    return wheelog.review(*(folder / side for side in sides))


@pytest.mark.parametrize(
    ("user", "version", "upgrade", "hold"),
    [
        ("starlette", "0.36.3", "0.37.2", "0.27.2"),
        ("typer", "0.15.3", "0.16.0", "8.1.8"),
        # The test client of 2.2.4 still fails. That is why a remedy only says what it clears.
        ("flask", "2.2.2", "2.2.4", "2.3.8"),
    ],
)
def test_a_real_breakage_has_its_remedies(tmp_path, user, version, upgrade, hold):
    package, *sides = UPGRADES[user]
    result = reviewed(tmp_path, package, sides, f"{user}=={version}")
    assert result.remedies == (Remedy("upgrade", user, upgrade), Remedy("hold", package, hold))


@pytest.mark.parametrize(
    ("package", "sides", "code", "words"),
    [
        ("httpx", ("0.27.2", "0.28.0"), "import httpx\nhttpx.Client(proxies={})", "'proxy' or 'mounts'"),
        (
            "urllib3",
            ("1.26.20", "2.0.7"),
            "import urllib3\nurllib3.Retry(method_whitelist=[])",
            "allowed_methods",
        ),
        ("django", ("4.2", "5.1"), "from django.utils.timezone import utc", "datetime.timezone.utc"),
    ],
)
def test_a_real_removal_has_its_advice(tmp_path, package, sides, code, words):
    [impact] = reviewed(tmp_path, package, sides, code=code).impacts
    assert words in impact.advice


def test_the_report_on_pydantic_2_fits_on_two_screens(tmp_path):
    result = reviewed(
        tmp_path, "pydantic", ("1.10.13", "2.9.2"), "fastapi==0.99.1", "from pydantic import BaseSettings"
    )
    text = review_text(result, False, None)
    assert text.count("\n") <= 48
    assert (
        text.index("BaseSettings")
        < text.index("requires `pydantic<2`")
        < text.index("Upgrade fastapi to 0.100.0")
    )
