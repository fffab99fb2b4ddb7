"""The scoring itself can fail: wrong claims about a small package of our own are counted."""

from tests.accuracy.installs import Installed
from tests.accuracy.scoring import Claims, score_pair


def installed(work, version, files):
    package = work / f"demo-{version}" / "site" / "demo"
    package.mkdir(parents=True)
    for name, text in files.items():
        (package / f"{name}.py").write_text(text)
    return Installed(work, "demo", version)


def test_false_and_missed_claims_are_counted(tmp_path):
    core = "def gone(): ...\ndef lost(): ...\ndef served(): ...\nclass C:\n def m(self): ..."
    old = installed(
        tmp_path, "1", {"__init__": "from .core import lost", "core": core, "a": "def f(): ...", "b": ""}
    )
    hook = "class C: ...\ndef __getattr__(name):\n if name != 'served':\n  raise AttributeError(name)"
    new = installed(tmp_path, "2", {"__init__": "", "core": hook, "b": "import no_such_module"})
    removed = frozenset({"demo.core.gone", "demo.core.served", "demo.b", "demo.core.C.on_instance"})
    [score] = score_pair(old, new, "demo", {"ours": Claims(removed, frozenset({"demo.a"}))}).values()
    assert (score.false, score.unchecked) == (["demo.core.served"], ["demo.b", "demo.core.C.on_instance"])
    assert (score.vanished, score.only_unsure) == (["demo.a", "demo.core.gone", "demo.lost"], ["demo.a"])
    assert (score.missed, score.missed_methods) == (["demo.lost"], ["demo.core.C.m"])
    assert score.missed_names == ["demo.lost", "demo.core.lost"]
    assert not score.meets_targets
