"""The review's list of what changed beneath the project's own calls."""

from tests.support.calls import write_client
from tests.support.upgrades import review, write_files

OWN = """import demo

client = demo.Client()
client.get("x")
client.get("y")
unused = demo.option
"""


def test_only_what_is_called_and_reaches_a_change_is_listed(dist, tmp_path):
    write_client(dist)
    result = review(tmp_path, "demo==1.0\n", "demo==1.1\n", {"app.py": OWN})
    [call] = result.beneath
    assert (call.symbol, call.path, call.line, call.changed) == ("demo._client.Client.get", "app.py", 4, 1)
    assert call.nearest[0].via[-2:] == ("demo._client.Base.build_request", "demo._models.Request.__init__")


def test_it_is_folded_and_fails_no_gate(dist, index, wheelog):
    write_client(dist)
    write_files(wheelog.folder, {"old.txt": "demo==1.1\n", "new.txt": "demo==1.2\n", "app.py": OWN})
    asked = "review", "old.txt", "new.txt", "--fail-on", "breaking,unsure,behaviour,findings"
    text = wheelog(*asked).out
    assert "Impacts: none found" in text and "beneath 2 things that you call" in text
    line = "`demo._client.Client.get` at `app.py:4` (demo 1.1 → 1.2): `HTTPAdapter.send`, "
    assert line not in text and line in wheelog(*asked, "--all").out
    assert line in wheelog(*asked, "--format", "markdown").out.partition("<details>")[2]
