"""Imports that nothing in the release, or among its requirements, can satisfy."""

import re
from collections.abc import Callable, Iterator, Set

from wheelog.findings.distributions import providers_among
from wheelog.findings.import_graph import ImportGraph
from wheelog.model.findings import Mark
from wheelog.model.keys import key_of
from wheelog.sources.metadata import Metadata


def missing_modules(graph: ImportGraph, metadata: Metadata) -> Iterator[tuple[str, Mark]]:
    required = frozenset(key.name for key in metadata.values if key.field == "Requires-Dist")
    for missing, module, one in graph.missing():
        # A requirement such as demo-plugins can install into this package's folder.
        providers = providers_among(required)
        if providers(missing).isdisjoint(providers(missing.rpartition(".")[2])):
            message = f"imports {missing}, which the wheel lacks"
            yield missing, Mark("missing-module", module.member.path, message, one.line)


def undeclared_imports(
    graph: ImportGraph, metadata: Metadata, mentioned: Set[str]
) -> Iterator[tuple[str, Mark]]:
    """Mark imports that no requirement provides. `mentioned` has all non-standard import names."""
    providers, unexplained = _requirements(metadata, mentioned)
    # A requirement that fits no import may provide any name. If the older release had the same such
    # requirements, and did without the name, they do not.
    alike = f"unexplained {key_of(unexplained)[:8]}" if unexplained else ""
    if alike:
        yield alike, Mark()
    outside = {top for top in mentioned - graph.importable if not providers(top)}
    importers = {name: tops for name, module in graph.modules.items() if (tops := module.tops & outside)}
    bundled = {name.rpartition(".")[2] for name in graph.importable}

    for name in sorted(importers, key=lambda name: name not in graph.loaded):
        module = graph.modules[name]
        # `demo.sphinxext` is for those who have Sphinx.
        is_plugin = name not in graph.imported and any(
            top in name.partition(".")[2] for top in importers[name]
        )
        for one in module.imports:
            top = one.module.partition(".")[0]
            # A module of that name deeper in the archive may be put on the path, as Python 2 did by itself.
            if top in importers[name] and not one.optional and (top not in bundled or top in name.split(".")):
                yield (known := f"undeclared {top}"), Mark()
                # A module that few users load may be a plugin, for those who have what it imports.
                # That is not so if it used to need nothing.
                if name in graph.loaded or name in graph.outer_modules:
                    needs = alike if name in graph.loaded and not is_plugin else _self_sufficient(name, alike)
                    message = f"imports {top}, which no requirement names"
                    yield top, Mark("undeclared-import", module.member.path, message, one.line, needs, known)
    for name in sorted(graph.outer_modules - importers.keys()):
        yield _self_sufficient(name, alike), Mark()


def _self_sufficient(module: str, alike: str) -> str:
    return f"self-sufficient {module} {alike}"


def _requirements(metadata: Metadata, mentioned: Set[str]) -> tuple[Callable[[str], Set[str]], list[str]]:
    """Return who may provide a name, and the requirements that may bring an import of unknown name."""
    # Extras are often named after what they bring, as in `httpx[brotli]`.
    requirements = {
        key: [key.name, *re.findall(r"[\w.-]+", "".join(re.findall(r"\[[^][]*\]", declared.shown)))]
        for key, declared in metadata.values.items()
        if key.field == "Requires-Dist"
    }
    providers = providers_among(frozenset(name for names in requirements.values() for name in names))
    imported = set[str]().union(*map(providers, mentioned))
    unexplained = {
        " ".join(names)
        for key, names in requirements.items()
        if not key.scope.startswith("extra ") and (names[1:] or key.name not in imported)
    }
    return providers, sorted(unexplained)
