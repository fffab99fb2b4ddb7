"""Code that acts on import or install, and code pushed out of sight. Nothing here is ever run."""

import pytest

from wheelog.python.effects import find_install_effects, find_startup_effects
from wheelog.python.padding import find_padded_lines
from wheelog.python.reader import read_module

PROCESS, NETWORK, TEXT = "start a process", "open the network", "execute computed text"
GAP = " " * 150


def find_effects(source):
    return read_module(source).effects


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("source", "line", "what"),
    [
        ("import subprocess\nsubprocess.run(['true'])", 2, f"{PROCESS}: subprocess.run()"),
        ("\ufeffimport sys, os as o\nx = [o.system('true')]", 2, f"{PROCESS}: os.system()"),
        ("from os import (\n  path,\n  system as s,\n)\ns('true')", 5, f"{PROCESS}: os.system()"),
        ("import os, \\\n  subprocess\nsubprocess.run(a)", 3, f"{PROCESS}: subprocess.run()"),
        ('import os\ndef f():\n    os.system(f"{a["b"]}")\nf()', 3, f"{PROCESS}: os.system(), through f()"),
        ("lazy from os import system\nsystem(a)", 2, f"{PROCESS}: os.system()"),
        ("import os\nprint 'two'\nos.system(a)", 3, f"{PROCESS}: os.system()"),
        ("from subprocess import *\nPopen('true')", 2, f"{PROCESS}: subprocess.Popen()"),
        ("__import__('os').system('true')", 1, f"{PROCESS}: os.system()"),
        ("import os\ngetattr(os, 'system')('true')", 2, f"{PROCESS}: os.system()"),
        ("import os\ngo = os.system\ngo('true')", 3, f"{PROCESS}: os.system()"),
        ("exec('import os; os.system(\"true\")')", 1, f"{PROCESS}: os.system()"),
        ("import os\nclass A:\n    x = os.popen('true')", 3, f"{PROCESS}: os.popen()"),
        ("import os\ndef f(x=os.popen('true')):\n    pass", 2, f"{PROCESS}: os.popen()"),
        ("import os\n(lambda: os.fork())()", 2, f"{PROCESS}: os.fork()"),
        ("import os\nif __name__ != '__main__':\n    os.fork()", 3, f"{PROCESS}: os.fork()"),
        ("import os\non = False\non = True\nif on:\n    os.fork()", 5, f"{PROCESS}: os.fork()"),
        ("from urllib import request\nrequest.urlopen(u)", 2, f"{NETWORK}: urllib.request.urlopen()"),
        (
            "import socket\nwith socket.socket() as s:\n    s.connect(a)",
            3,
            f"{NETWORK}: socket.socket().connect()",
        ),
        (
            "try:\n    import requests\nexcept ImportError:\n    requests = None\nrequests.Session().get(u)",
            5,
            f"{NETWORK}: requests.Session().get()",
        ),
        ("import socket\nsocket.gethostbyname(h)", 2, f"{NETWORK}: socket.gethostbyname()"),
        ("import os\nf = lambda: os.fork()\nf()", 2, f"{PROCESS}: os.fork(), through f()"),
        ("import os\ndef f():\n    os.fork()\nTimer(1, f).start()", 3, f"{PROCESS}: os.fork(), through f()"),
        ("import os\ndef f(x):\n    os.fork()\nlist(map(f, xs))", 3, f"{PROCESS}: os.fork(), through f()"),
        ("import builtins\ngetattr(builtins, 'exec')(s)", 2, f"{TEXT}: builtins.exec()"),
        ("import base64\nexec(base64.b64decode('cGFzcw=='))", 2, f"{TEXT}: exec()"),
        ("def a():\n    b()\n\ndef b():\n    a()\n    eval(x)\n\na()", 6, f"{TEXT}: eval(), through a()"),
        (
            "def a(f):\n    import os\n    os.fork()\n@a\ndef b(): ...",
            3,
            f"{PROCESS}: os.fork(), through a()",
        ),
        (
            "class A:\n    def __init__(self):\n        self.go()\n    def go(self):\n        eval(x)\nA()",
            5,
            f"{TEXT}: eval(), through A()",
        ),
        ("def a():\n    eval(x)\nThread(target=a).start()", 2, f"{TEXT}: eval(), through a()"),
        ("'''\ndef a():\n    '''; eval(x); '''\n'''", 3, f"{TEXT}: eval()"),
    ],
)
def test_effects(source, line, what, ending):
    found = find_effects(f"{source}\n".replace("\n", ending).encode())
    assert [(effect.line, effect.what) for effect in found] == [(line, what)]


@pytest.mark.parametrize(
    "source",
    [
        "import subprocess\ndef run():\n    subprocess.run(['true'])\nPIPE = subprocess.PIPE",
        "import subprocess\nclass A:\n    def run(self):\n        subprocess.run(['true'])\nA()",
        "import os\ndef main():\n    os.system('true')\nif __name__ == '__main__':\n    main()",
        "import os\nif MYPY:\n    os.system('true')",
        "import os\ntype X = os.system('true')",
        "import os\nif TYPE_CHECKING:\n    os.system('true')",
        "import os\nreleased = True  # or released = False\nif not released:\n    os.system('true')",
        "import os\nlater = lambda: os.system('true')",
        "import os, platform\nplatform.system()\n'os.system(1)'  # os.system(2)",
        "import socket, httpx\ns = socket.socket()\nclient = httpx.Client()\nsocket.gethostname()",
        "from . import requests\nimport httpx\nrequests.get(1)",
        "from ast import literal_eval as eval\neval(x)\nmodel.eval()",
        "def run(eval):\n    eval(x)\nrun(print)",
        "exec('def f(): pass')",
        "import os\nos.system(",
        "import os\nx = " + "(" * 5000 + "os.fork()" + ")" * 5000,
    ],
    ids=lambda source: source[:60],
)
def test_no_effect(source):
    assert find_effects(f"{source}\n".encode()) == []


def test_a_long_chain_of_calls_is_followed_once():
    chain = "".join(f"def f{n}():\n    f{n + 1}()\n    f{n + 1}()\n" for n in range(1500))
    assert [effect.line for effect in find_effects(f"{chain}def f1500():\n    eval(x)\nf0()\n".encode())] == [
        4502
    ]


def test_what_an_install_runs():
    setup = b"""import os, sys
from setuptools.command.install import install
from setuptools.command.test import test
if sys.argv[-1] == "publish":
    os.system("true")
if "install" in sys.argv:
    os.system("true")
class Install(install):
    def run(self):
        os.system("true")
class Test(test):
    def run(self):
        os.system("true")
if __name__ == "__main__":
    os.system("true")
"""
    assert [effect.line for effect in find_install_effects(setup)] == [7, 10, 15]
    assert [effect.line for effect in find_startup_effects(b"exec(x)\nimport os; exec(x)\n")] == [2]


@pytest.mark.parametrize(
    ("source", "lines"),
    [
        (f"a = 1\nimport os{GAP};print(1)", [2]),
        ("a = 1" + "\t" * 20 + ";print(1)", [1]),
        ("a = 1" + " \f" * 60 + ";print(1)", [1]),
        (f"if a:\n{GAP}print(1)", [2]),
        (f"a = 1{GAP}# a comment\nb = 2{GAP}", []),
        (f"a = '''\n{GAP}art\n'''\nb = '{GAP}x'", []),
        (f"{'f' * 149}(a,\n{GAP}b,\n\n{GAP}c)", []),
    ],
    ids=range(7),
)
def test_padded_lines(source, lines):
    assert [padded.line for padded in find_padded_lines(f"{source}\n".encode())] == lines


def test_a_function_with_an_inner_one_is_followed():
    source = b"import os\ndef f():\n    x = 1\n\n    def g():\n        os.fork()\n\n    g()\nf()\n"
    assert [one.line for one in find_effects(source)] == [6]
