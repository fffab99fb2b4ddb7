"""API changes of published releases, whose right answers come from running them or from their source."""

import pytest

from wheelog.changelog import with_changelog
from wheelog.config.settings import Settings

pytestmark = pytest.mark.live

PARSER = ("Argument", "Option", "OptionParser", "ParsingState", "normalize_opt", "split_opt")
CLIENTS = ("Client.__init__", "AsyncClient.__init__")
REQUESTS = ("delete", "get", "head", "options", "patch", "post", "put", "request", "stream")
# For each name: its category, then facts that must be among its own. None: nothing, or only what is minor.
UPGRADES = {
    "click 8.1.8 8.2.0": {
        **dict.fromkeys(("BaseCommand", "MultiCommand", "OptionParser"), "deprecated"),
        **{f"parser.{name}": "deprecated" for name in PARSER},
        "Context.protected_args": "deprecated",
        "__version__": "deprecated",
        "Context.invoke": None,
        "Parameter.make_metavar": "breaking, gains-required ctx",
        "testing.CliRunner.__init__": "breaking, loses mix_stderr",
        "progressbar": "breaking, inserts hidden",
    },
    "click 8.3.2 8.3.3": {"core.ParameterSource": None},
    "click 8.3.3 8.4.0": {"ParamType.__init__": None},
    "httpx 0.17.1 0.18.0": {"AsyncClient.stream": None, "ResponseClosed": "removed"},
    "httpx 0.25.2 0.26.0": {
        **dict.fromkeys(CLIENTS, "deprecated, deprecated-parameter proxies"),
        "main": None,
    },
    "httpx 0.27.2 0.28.0": dict.fromkeys(CLIENTS + REQUESTS, "breaking, loses proxies"),
    "flask 3.1.2 3.1.3": {"sessions.SecureCookieSession.get": None},
    "werkzeug 2.3.7 3.0.0": {"urls.url_quote": "removed", "routing.PathConverter.part_isolating": None},
    "marshmallow 3.26.1 4.0.0": {"pprint": "removed", "__version_info__": "removed"},
    "django 4.2 5.0": {"conf.global_settings.USE_TZ": "behaviour, value"},
    "numpy 1.26.4 2.0.0": {"float_": "removed", "core.numeric.zeros_like": "unsure", "trapz": "deprecated"},
    "sqlalchemy 1.4.54 2.0.0": {
        "select": "minor, kind",
        "sql.type_api.NULLTYPE": None,
        "databases": "removed",
    },
    "flyte 2.0.0b26 2.0.0b28": {"Cron.__init__": "added, gains timezone"},
}


def api_of(upgrade):
    package, *versions = upgrade.split()

    def compare(changelog):
        return changelog.compare(*map(changelog.find, versions)).summary.api

    changes = with_changelog(package, Settings(), compare)
    return {name.partition(".")[2]: one for one in changes for name in (one.symbol, *one.aliases)}


@pytest.mark.parametrize("upgrade", UPGRADES)
def test_right_answers(upgrade):
    api = api_of(upgrade)
    for name, expected in UPGRADES[upgrade].items():
        if expected is None:
            assert name not in api or api[name].category == "minor", name
            continue
        category, *facts = expected.split(", ")
        assert ("removed" if api[name].kind == "removed" else api[name].category) == category, name
        assert {f"{fact.kind} {fact.subject}".strip() for fact in api[name].facts} >= set(facts), name


def test_a_deprecation_is_quoted_and_an_insertion_is_one_fact():
    api = api_of("click 8.1.8 8.2.0")
    assert api["MultiCommand"].facts[0].message == (
        "'MultiCommand' is deprecated and will be removed in Click 9.0. Use 'Group' instead."
    )
    assert [fact.kind for fact in api["progressbar"].facts if fact.category == "breaking"] == ["inserts"]
