"""A small client library over four releases, with regressions beneath the function that is called."""

from tests.support.archives import wheel

FIRST = {
    "demo/__init__.py": "from ._client import Client, get\nfrom .options import option\n",
    "demo/_client.py": '''from . import _models
from .adapters import HTTPAdapter
from .util import describe, tidy


class Base:
    retries = 1

    def build_request(self, url, params):
        return _models.Request(tidy(url), params)


class Client(Base):
    def __init__(self):
        self.adapters = {"http": HTTPAdapter()}

    def get(self, url, params=None):
        return self.request(url, params)

    def request(self, url, params):
        # Send it.
        request = self.build_request(url, params)
        return self.get_adapter(describe(url)).send(request)

    def get_adapter(self, url):
        """:rtype: demo.adapters.BaseAdapter"""
        return self.adapters[url[:4]]


def get(url):
    return Client().get(url)
''',
    "demo/_models.py": """class Request:
    def __init__(self, url, params):
        self.url = url + (params or "")

    def unused(self):
        return 1
""",
    "demo/adapters.py": """class BaseAdapter:
    def send(self, request):
        raise NotImplementedError


class HTTPAdapter(BaseAdapter):
    def send(self, request):
        return self.connect(request.url)

    def connect(self, url):
        return url.upper()
""",
    "demo/options.py": """class Option:
    def __init__(self, is_flag=None, kind=None):
        self.is_flag = is_flag


def option(cls=None, **settings):
    if cls is None:
        cls = Option

    def decorator(function):
        return cls(**settings)

    return decorator
""",
    "demo/util.py": "def tidy(url):\n    return url.strip()\n\n\ndef describe(url):\n    return str(url)\n",
}
# Each release's edits: a path, and text with its replacement.
EDITS = {
    "1.1": [
        ("demo/_models.py", 'url + (params or "")', "params or url"),
        ("demo/_models.py", "return 1", "return 2"),
        ("demo/_client.py", "# Send it.", "# Build it, and send it."),
        ("demo/_client.py", "def get(self, url,", "def get(self, url: str,"),
        ("demo/options.py", "= is_flag\n", "= is_flag and not kind\n"),
    ],
    "1.2": [
        ("demo/adapters.py", "self.connect(request.url)", "self._open(request.url)"),
        (
            "demo/adapters.py",
            "connect(self, url):\n        return url.upper()",
            "_open(self, url):\n        return url",
        ),
        ("demo/util.py", "def tidy(url):\n    return url.strip()\n\n\n", ""),
        ("demo/_models.py", "class Request:", "def tidy(url):\n    return url.lstrip()\n\n\nclass Request:"),
        (
            "demo/_client.py",
            "from .util import describe, tidy",
            "from ._models import tidy\nfrom .util import describe",
        ),
        ("demo/_client.py", "retries = 1", "retries = 3"),
    ],
    "2.0": [
        ("demo/_models.py", "params or url", 'url + (params or "")'),
        ("demo/util.py", "def describe", "def spell"),
        ("demo/_client.py", "import describe", "import spell as describe"),
    ],
}
VERSIONS = ["1.0", *EDITS]
TRACEBACK = """Traceback (most recent call last):
  File "/app/main.py", line 3, in <module>
    demo.get("x")
  File "/venv/site-packages/demo/_client.py", line 23, in request
    return self.get_adapter(describe(url)).send(request)
  File "/venv/site-packages/demo/adapters.py", line 8, in send
    return self.connect(request.url)
KeyError: hunter2
"""


def write_client(dist):
    files = dict(FIRST)
    for version in VERSIONS:
        for path, old, new in EDITS.get(version, ()):
            assert old in files[path]
            files[path] = files[path].replace(old, new)
        wheel(dist, version, files)
