"""What a release's public API calls its definitions."""

from collections import defaultdict

from wheelog.api.public import Surface
from wheelog.model.definitions import PublicNames


def public_names(api: Surface) -> PublicNames:
    aliases = defaultdict(list)
    deprecations = {}
    for owner, members in api.states.tables.items():
        for member, state in members.items():
            if state.public and state.what != "module":
                name = f"{owner}.{member}"
                if name != state.origin:
                    aliases[state.origin].append(name)
                if state.deprecation and not state.inherited:
                    deprecations[name] = state.deprecation
    return PublicNames(dict(aliases), deprecations)
