"""The data behind range summaries: what an update redoes, and how it grows."""

import gzip
import json

import pytest

from tests.support.api_histories import write_history
from tests.support.archives import wheel
from wheelog.cache.briefs import load_briefs
from wheelog.changelog import with_changelog
from wheelog.config.settings import Settings
from wheelog.site.data import summaries
from wheelog.site.data.ranges import names as symbols
from wheelog.site.data.summaries import summary_files


def written(dist, cache, versions=None):
    def work(changelog):
        briefs = load_briefs(changelog.cache, changelog.segments(changelog.history()))
        return summary_files(changelog.cache, briefs)

    settings = Settings(find_links=(dist,), cache_dir=cache, jobs=1, versions=versions)
    return with_changelog("demo", settings, work)


def loaded(files, prefix):
    [data] = [data for name, data in files.items() if name.startswith(f"data/{prefix}")]
    return json.loads(gzip.decompress(data))


@pytest.fixture
def judged(monkeypatch):
    """The names that the API's rules are asked about."""
    names = []
    judge = symbols.judge
    monkeypatch.setattr(symbols, "judge", lambda name, *states: names.append(name) or judge(name, *states))
    return names


@pytest.mark.parametrize("seed", [4, 5])
def test_updates_give_what_a_cold_build_gives(seed, dist, tmp_path, monkeypatch):
    monkeypatch.setattr(summaries, "LONG_RUN", 6)
    monkeypatch.setattr(summaries, "SHORT_RUN", 2)
    write_history(dist, seed)
    for versions in ("<1.2", "<1.3", "!=1.5,<1.8", "<1.8"):  # 1.5 is a late backport
        written(dist, tmp_path / "warm", versions)
    assert written(dist, tmp_path / "warm") == written(dist, tmp_path / "cold")


def test_an_update_judges_only_what_the_new_release_changes(dist, tmp_path, judged):
    for number in range(6):
        source = f"def old(a{min(number, 4)}): ...\ndef new(a{number}): ...\n"
        wheel(dist, f"1.{number}", {"demo/__init__.py": source})
    written(dist, tmp_path, "<1.5")
    judged.clear()
    written(dist, tmp_path)
    assert judged == ["demo.new"] * 5


def test_the_pairs_that_are_judged_ahead_are_bounded(dist, tmp_path, judged, monkeypatch):
    monkeypatch.setattr(summaries, "SHORT_RUN", 64)
    monkeypatch.setattr(symbols, "PAIRS_PER_HALVING", 10)
    for number in range(40):
        wheel(dist, f"1.{number}", {"demo/__init__.py": f"def run(a{number}): ...\n"})
    summary = loaded(written(dist, tmp_path), "summary")
    assert len(judged) < 39 + 6 * 10  # all pairs would be 780
    [(steps, verdicts)] = [track[1:] for track in summary["symbols"] if track[0] == "demo.run"]
    for end, (_, new, earliest_start, *_) in enumerate(steps):
        assert [start for start in range(end) if f"{start} {new}" in verdicts] == list(
            range(earliest_start, end)
        )


def test_the_histories_of_a_class_and_of_a_pin(dist, tmp_path):
    pins = ["idna>=2; extra == 'security'", "idna>=2.5", "idna>=3"]
    for number, parameters in enumerate(["", ", proxy", ", proxy"]):
        source = f"class Client:\n    def __init__(self{parameters}): ...\n"
        headers = "\n".join(f"Requires-Dist: {pin}" for pin in dict.fromkeys([pins[0], pins[number]]))
        wheel(dist, f"1.{number}", {"demo/__init__.py": source}, headers=headers)
    names = loaded(written(dist, tmp_path), "names")
    found = {
        subject: [(version, text) for version, text, _ in history]
        for subject, history in (names["client.demo"] | names["idna:pin"]).items()
    }
    assert list(found.items()) == [
        ("demo.Client", [("1.0", "class Client()"), ("1.1", "class Client(proxy)")]),
        ("", [("1.1", "idna>=2.5"), ("1.2", "idna>=3")]),
        ("extra security", [("1.0", "idna>=2")]),
    ]


def test_a_name_that_never_changes_has_a_signature_but_no_track(dist, tmp_path):
    for number in range(3):
        source = f"def still(a): ...\ndef late(a{number // 2}): ...\n"
        wheel(dist, f"1.{number}", {"demo/__init__.py": source})
    files = written(dist, tmp_path)
    [(name, steps, _)] = loaded(files, "summary")["symbols"]
    assert (name, [step[0] for step in steps]) == ("demo.late", [0, 2])
    assert [text for _, text, _ in loaded(files, "names")["still.demo"]["demo.still"]] == ["still(a)"]
