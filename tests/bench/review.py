"""`wheelog review` of a real grouped update, beside installing its new pins."""

import shutil
from functools import partial

from packaging.tags import sys_tags
from packaging.utils import parse_wheel_filename

from tests.bench.measure import median, run
from tests.bench.report import report_limit, report_ratio
from tests.support.running import Wheelog
from wheelog.changelog import with_changelog
from wheelog.config.settings import Settings

# The pins in the uv.lock of fastapi/full-stack-fastapi-template at its commit f459c20a, and those
# that it replaced.
NEW = """
alembic==1.18.4 annotated-doc==0.0.4 annotated-types==0.7.0 anyio==4.12.1 argon2-cffi==25.1.0
argon2-cffi-bindings==25.1.0 ast-serialize==0.5.0 bcrypt==4.3.0 cachetools==7.1.4 certifi==2026.1.4
cffi==2.0.0 chardet==7.4.3 charset-normalizer==3.4.7 click==8.3.1 colorama==0.4.6 coverage==7.14.1
cssselect==1.4.0 cssutils==2.15.0 dnspython==2.8.0 email-validator==2.3.0 emails==0.6 encutils==1.0.0
exceptiongroup==1.3.1 fastapi==0.136.3 fastapi-cli==0.0.21 fastapi-cloud-cli==0.11.0 fastar==0.11.0
greenlet==3.3.0 h11==0.16.0 httpcore==1.0.9 httptools==0.7.1 httpx==0.28.1 idna==3.15 iniconfig==2.3.0
jinja2==3.1.6 librt==0.11.0 lxml==6.1.1 mako==1.3.12 markdown-it-py==4.0.0 markupsafe==3.0.3 mdurl==0.1.2
more-itertools==11.1.0 mypy==2.1.0 mypy-extensions==1.1.0 packaging==25.0 pathspec==1.0.3 pluggy==1.6.0
prek==0.4.4 premailer==3.10.0 psycopg==3.3.4 psycopg-binary==3.3.4 pwdlib==0.3.0 pycparser==3.0
pydantic==2.13.4 pydantic-core==2.46.4 pydantic-extra-types==2.11.0 pydantic-settings==2.14.1
pygments==2.20.0 pyjwt==2.13.0 pytest==9.0.3 python-dateutil==2.9.0.post0 python-dotenv==1.2.2
python-multipart==0.0.32 pyyaml==6.0.3 requests==2.34.2 rich==14.2.0 rich-toolkit==0.17.1 rignore==0.7.6
ruff==0.15.16 sentry-sdk==2.62.0 shellingham==1.5.4 six==1.17.0 smokeshow==0.5.0 sqlalchemy==2.0.45
sqlmodel==0.0.38 starlette==1.0.1 tenacity==9.1.4 tomli==2.4.0 ty==0.0.46 typer==0.21.1
typing-extensions==4.15.0 typing-inspection==0.4.2 tzdata==2025.3 urllib3==2.7.0 uvicorn==0.40.0
uvloop==0.22.1 watchfiles==1.1.1 websockets==16.0 zizmor==1.25.2
"""
REPLACED = """
alembic==1.18.1 cachetools==6.2.4 chardet==5.2.0 charset-normalizer==3.4.4 coverage==7.13.1 cssselect==1.3.0
cssutils==2.11.1 librt==0.7.8 lxml==6.1.0 more-itertools==10.8.0 mypy==1.19.1 prek==0.2.30 psycopg==3.3.2
psycopg-binary==3.3.2 pydantic==2.12.5 pydantic-core==2.41.5 pydantic-settings==2.12.0
python-multipart==0.0.27 requests==2.33.0 ruff==0.14.13 sentry-sdk==2.52.0 sqlmodel==0.0.31 tenacity==8.5.0
ty==0.0.26 zizmor==1.23.1
"""
ADDED = {"encutils", "ast-serialize"}


def old_and_new_pins():
    new, replaced = (dict(pin.split("==") for pin in pins.split()) for pins in (NEW, REPLACED))
    return {name: version for name, version in (new | replaced).items() if name not in ADDED}, new


def installable(version, changelog):
    """A wheel that pip takes for this Python, so that both tools read the same file."""
    tags = set(sys_tags())
    wheels = (one for one in changelog.artifacts if one.kind == "wheel" and one.version == version)
    return changelog.fetch([next(one for one in wheels if parse_wheel_filename(one.filename)[3] & tags)])[0]


def bench_review(work, runs):
    wheelog, archives = Wheelog(work / "work"), work / "archives"
    old, new = old_and_new_pins()
    archives.mkdir()
    for name, version in {*old.items(), *new.items()}:
        shutil.copy(with_changelog(name, Settings(), partial(installable, version)), archives)
    for side, pins in (("old", old), ("new", new)):
        (wheelog.folder / f"{side}.txt").write_text("".join(f"{name}=={pins[name]}\n" for name in pins))

    def turn():
        for folder in (wheelog.cache, work / "installed"):
            shutil.rmtree(folder, ignore_errors=True)
        install = ("-m", "pip", "install", "--no-deps", "--no-index", "--target", work / "installed")
        return (
            run(wheelog, "review", "old.txt", "new.txt", "--find-links", archives),
            run(wheelog, *install, "--find-links", archives, "-r", "new.txt", program="python"),
        )

    ours, theirs = map(median, zip(*(turn() for _ in range(runs)), strict=True))
    measure = f"`review` of {len(REPLACED.split())} upgrades among {len(new)} packages"
    report_ratio(f"{measure}, against `pip install --no-deps`", ours.seconds, "s", theirs.seconds, 1.2)
    report_limit(f"{measure}, memory", ours.megabytes, "MB", 600)
