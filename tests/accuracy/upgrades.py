"""The upgrades that a review's recall is scored on. A new set is one more entry in `SETS`."""

from typing import NamedTuple


class Case(NamedTuple):
    title: str
    old: str  # pins, parted by spaces; pip adds what they require
    new: str  # the pins that move; the rest stays
    code: str  # it works before the upgrade, and needs no network
    at: str = ""  # `path: text` of the line to mend, where the traceback does not pass it
    dropped: str = ""  # the packages that leave the lock


SQLALCHEMY = "sqlalchemy==1.4.54", "sqlalchemy==2.0.36"
PANDAS = "pandas==1.5.3 numpy==1.26.4", "pandas==2.2.3"
PYDANTIC = "pydantic==1.10.13", "pydantic==2.9.2"
HTTPX = "httpx==0.27.2", "httpx==0.28.0"
DJANGO = "django==4.2", "django==5.1"
EMAILS = "emails==0.6", "emails==1.1.2"
HTML_EXTRA = "cssutils lxml premailer"
TYPER = "import typer\napp = typer.Typer()\n@app.command()\ndef f(name: str): ...\n"
TYPER += "app(['--help'], standalone_mode=False)"
MARSHMALLOW_3 = "marshmallow==2.21.0", "marshmallow==3.0.0"
MARSHMALLOW_4 = "marshmallow==3.26.1", "marshmallow==4.0.0"
TEST_CLIENT = "from starlette.testclient import TestClient\nTestClient(None)"

# fmt: off
SETS = {
    # The rules are tuned on this set.
    "listed": [
        Case("SQLAlchemy: Engine.execute", *SQLALCHEMY, """
            from sqlalchemy import create_engine
            create_engine("sqlite://").execute("select 1")"""),
        Case("SQLAlchemy: Query.from_self", *SQLALCHEMY, """
            from sqlalchemy import column, orm
            with orm.sessionmaker()() as session:
                session.query(column("a")).filter(column("a") > 1).from_self()"""),
        Case("SQLAlchemy: a string as a statement", *SQLALCHEMY, """
            from sqlalchemy import create_engine
            create_engine("sqlite://").connect().execute("select 1")"""),
        Case("SQLAlchemy: code for both", *SQLALCHEMY, """
            from sqlalchemy import create_engine, text
            with create_engine("sqlite://").begin() as connection:
                connection.execute(text("select 1")).scalars().all()"""),
        Case("pandas: append to what is read", *PANDAS, """
            import io, pandas
            frame = pandas.read_csv(io.StringIO("a\\n1"))
            frame.append(frame)"""),
        Case("pandas: append", *PANDAS, "import pandas\npandas.DataFrame().append(pandas.DataFrame())"),
        Case("pydantic: BaseSettings", *PYDANTIC, "from pydantic import BaseSettings"),
        Case("fastapi with pydantic 2", f"fastapi==0.99.1 {PYDANTIC[0]}", PYDANTIC[1], "import fastapi"),
        Case("flask: the cookie jar", "flask==2.2.3 werkzeug==2.2.3", "werkzeug==2.3.0", """
            import flask
            app = flask.Flask("app")
            app.secret_key = "key"
            with app.test_client().session_transaction(): ..."""),
        Case("flask: url_quote", "flask==2.2.2 werkzeug==2.3.7", "werkzeug==3.0.0", "import flask"),
        Case("flask: mended", "flask==2.2.5 werkzeug==2.3.7", "werkzeug==3.0.0", """
            import flask
            flask.Flask("app").test_client().get("/")"""),
        Case("docker: get_connection", "docker==7.0.0 requests==2.31.0", "requests==2.32.2", """
            import contextlib, os, socket, docker, requests
            deaf = socket.socket(socket.AF_UNIX)
            deaf.bind(path := os.path.abspath("socket"))
            try:
                with contextlib.suppress(requests.ConnectionError):
                    docker.APIClient(f"unix://{path}", version="1.41").ping()
            finally:
                os.remove(path)""", at="docker/transport/unixconn.py: def get_connection("),
        Case("Django: a hasher in the settings", *DJANGO, """
            from django.conf import settings
            from django.contrib.auth import hashers
            settings.configure(PASSWORD_HASHERS=["django.contrib.auth.hashers.SHA1PasswordHasher"])
            hashers.get_hashers()""", at="app.py: SHA1PasswordHasher"),
        Case("Django: timezone.utc", *DJANGO, "from django.utils import timezone\ntimezone.utc"),
        Case("emails: plain text", *EMAILS, """
            import emails
            emails.Message(text="Hello", mail_from="a@example.org").as_string()""", dropped=HTML_EXTRA),
        Case("emails: the transformer", *EMAILS, "import emails.transformer", dropped=HTML_EXTRA,
             at="emails/transformer.py: from cssutils import"),
        Case("httpx: proxies", *HTTPX, "import httpx\nhttpx.Client(proxies={})"),
        Case("httpx: a query beside params", *HTTPX, """
            import httpx
            client = httpx.Client(transport=httpx.MockTransport(lambda request: httpx.Response(200)))
            assert "a=1" in str(client.get("http://example.org/?a=1", params={"b": 2}).url)"""),
        Case("starlette: TestClient", f"starlette==0.36.3 {HTTPX[0]}", HTTPX[1], TEST_CLIENT),
        Case("starlette: mended", f"starlette==0.37.2 {HTTPX[0]}", HTTPX[1], TEST_CLIENT),
        Case("urllib3: method_whitelist", "urllib3==1.26.20", "urllib3==2.0.7",
             "import urllib3\nurllib3.Retry(method_whitelist=['GET'])"),
        Case("typer: make_metavar", "typer==0.15.3 click==8.1.8", "click==8.2.0", TYPER),
        Case("typer: mended", "typer==0.16.0 click==8.1.8", "click==8.2.0", TYPER),
        Case("click: a flag with a type", "click==8.1.8", "click==8.2.0", """
            import click
            @click.command()
            @click.option("--loud", is_flag=True, type=bool)
            def main(loud): assert loud
            main(["--loud"], standalone_mode=False)"""),
    ],
    # From public reports of upgrades that broke something. The rules were written without sight of them.
    "reported": [
        Case("pyupgrade-directories: pyupgrade's main", "pyupgrade-directories==0.0.3 pyupgrade==2.7.4",
             "pyupgrade==2.9.0", "import pyupgrade_directories.__main__"),
        Case("eth-typing: ContractName", "eth-typing==4.1.0", "eth-typing==4.2.0",
             "from eth_typing import ContractName"),
        Case("s3pathlib: func-args", "s3pathlib==2.1.2 func-args==0.1.1", "func-args==1.0.0",
             "import s3pathlib.better_client.tagging"),
        Case("mcp: FastMCP's version", "mcp==1.9.0 pydantic==2.11.7", "mcp==1.13.0",
             "from mcp.server.fastmcp import FastMCP\nFastMCP('demo', version='1')"),
        Case("mcp: an override of send_request", "mcp==1.8.0 pydantic==2.11.7", "mcp==1.9.0", """
            import anyio, mcp
            class Session(mcp.ClientSession):
                async def send_request(self, request, result_type, request_read_timeout_seconds=None): ...
            anyio.run(Session(None, None).call_tool, "tool")""", at="app.py: def send_request"),
        Case("attrs: convert", "attrs==19.1.0", "attrs==19.2.0", "import attr\nattr.ib(convert=int)"),
        Case("httplib2: downcaseTokens", "httplib2==0.19.0 pyparsing==2.4.7", "pyparsing==3.0.4",
             "import httplib2"),
        Case("packaging: LegacyVersion", "packaging==21.3", "packaging==22.0",
             "import packaging.version\npackaging.version.LegacyVersion('x')"),
        Case("cmd2: choices_method", "cmd2==1.5.0", "cmd2==2.0.0", """
            import os
            os.environ["EDITOR"] = "none"
            import cmd2
            cmd2.Cmd2ArgumentParser(prog="app").add_argument("name", choices_method=len)"""),
        Case("Pillow: getsize", "pillow==9.5.0", "pillow==10.0.0",
             "from PIL import ImageFont\nImageFont.load_default().getsize('text')"),
        Case("xpresso: DependantBase", "xpresso==0.43.0 di==0.72.1 starlette==0.20.4", "di==0.73.0",
             "import xpresso"),
        Case("marshmallow: a field's default", *MARSHMALLOW_4,
             "from marshmallow import fields\nfields.Boolean(default=False)"),
        Case("pyTenable: pass_many", f"pytenable==1.7.4 restfly==1.5.1 {MARSHMALLOW_4[0]}", MARSHMALLOW_4[1],
             "from tenable.nessus import Nessus"),
        Case("marshmallow: strict", *MARSHMALLOW_3,
             "import marshmallow\nclass Item(marshmallow.Schema): ...\nItem(strict=True)"),
        Case("marshmallow: the result of load", *MARSHMALLOW_3,
             "import marshmallow\nmarshmallow.Schema().load({}).errors"),
        Case("marshmallow: an override of _deserialize", *MARSHMALLOW_3, """
            import marshmallow
            class Same(marshmallow.fields.Field):
                def _deserialize(self, value, attr, data): return value
            class Item(marshmallow.Schema):
                name = Same()
            Item().load({"name": 1})""", at="app.py: def _deserialize"),
        Case("flask: Markup", "flask==1.1.2 jinja2==3.0.3 itsdangerous==2.0.1 werkzeug==2.0.3",
             "jinja2==3.1.0", "import flask"),
        Case("importlib-metadata: get", "importlib-metadata==4.13.0", "importlib-metadata==5.0.0",
             "import importlib_metadata\nimportlib_metadata.entry_points().get('console_scripts')"),
        Case("pytest: attrs", "pytest==4.2.0 setuptools==69.5.1 attrs==19.1.0", "attrs==19.3.0",
             "import _pytest.tmpdir"),
        Case("redis: BasePipeline", "redis==2.10.6", "redis==3.0.0",
             "from redis import client\nisinstance(None, client.BasePipeline)"),
    ],
}
# fmt: on
