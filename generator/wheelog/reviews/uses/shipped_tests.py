"""The tests that a package ships. Installing it does not run them, so what they use cannot break it."""

import ast
import posixpath
import re
from collections.abc import Mapping

from wheelog.python.imports import names_imported, statements_in
from wheelog.python.modules import absolute_name, is_package, module_parts, prefixes
from wheelog.reviews.uses.files import SourceFile

_TEST_FILE = re.compile(r"(test_\w+|\w+_tests?|tests)\.py")


def shipped_tests(files: Mapping[str, SourceFile]) -> set[str]:
    """Return the paths of a package's tests and their helpers, unless its other code imports them."""
    named = {path for path in files if _TEST_FILE.fullmatch(posixpath.basename(path))}
    # `test` may also be what a package offers for its users' tests, as `django.test` is.
    suites = tuple({path[: path.rindex("/test/") + 6] for path in named if "/test/" in path})
    tests = {
        path
        for path in files
        if path.startswith(suites)
        or not {"tests", "conftest.py"}.isdisjoint(path.split("/"))
        or (path in named and _has_test_function(files[path]))
    }
    by_module = {".".join(module_parts(path)): path for path in tests}
    words = {part for module in by_module for part in module.split(".") if "test" in part}
    importers = [path for path in files if path not in tests and not words.isdisjoint(files[path].words)]
    for importer in importers:
        for module in _imported_at_once(importer, files[importer]):
            if (path := by_module.get(module)) in tests:
                tests.remove(path)
                importers.append(path)
    return tests


def _has_test_function(file: SourceFile) -> bool:
    functions = ast.FunctionDef | ast.AsyncFunctionDef
    return any(
        isinstance(node, functions) and node.name.startswith("test") for node in statements_in(file.body())
    )


def _imported_at_once(path: str, file: SourceFile) -> list[str]:
    """List the modules that importing the file may import."""
    module = ".".join(module_parts(path))
    return [
        name
        for node in statements_in(file.body(), enter_definitions=False)
        for one in names_imported(node)
        for name in prefixes(f"{absolute_name(one.module, module, is_package(path))}.{one.name}")
    ]
