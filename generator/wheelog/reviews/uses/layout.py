"""Which file of a body of code an import means. A project does not state its import path."""

import posixpath
from collections.abc import Iterator, Mapping

from wheelog.model.pythons import ANY_PYTHON
from wheelog.python.modules import absolute_parts, module_parts, prefixes
from wheelog.python.standard_modules import standard_modules
from wheelog.reviews.uses.files import SourceFile


class Layout:
    """Finds modules by their stems: their paths without `.py` or `/__init__.py`.

    If the code is `installed`, its paths are import paths. Otherwise any folder that is no package may be
    a root, that is, on the import path.
    """

    def __init__(self, files: Mapping[str, SourceFile], watched: frozenset[str], installed: bool) -> None:
        self.paths = {"/".join(module_parts(path)): path for path in sorted(files)}
        self._files = files
        self._watched = watched
        self._installed = installed
        self._folders = {folder for path in files for folder in _folders_above(path)}
        self._holders: dict[str, list[str]] = {}  # for each name, the plain folders that hold it
        for stem in sorted({*self.paths, *self._folders}):
            folder, name = posixpath.split(stem)
            if folder not in self.paths:
                self._holders.setdefault(name, []).append(folder)
        self._found: dict[tuple[str, str], str | None] = {}
        self._in_package: dict[str, bool] = {}

    def find(self, importer: str, module: str) -> str | None:
        """Return the stem of a module that the file imports, or None if it belongs to other code."""
        if module.startswith("."):
            stem = "/".join(absolute_parts(module, importer.split("/")[:-1]) or [])
            return stem if stem or "__init__" not in self.paths else "__init__"
        if (importer, module) not in self._found:
            stems = list(self._candidates(importer, module))
            # As in Python, a module anywhere on the path wins over a folder without __init__.py.
            self._found[importer, module] = min(stems, key=lambda stem: stem not in self.paths, default=None)
        return self._found[importer, module]

    def submodule(self, package: str, name: str) -> str | None:
        """Return the stem of a package's module. Several folders may make up one namespace package."""
        folders = ["" if package == "__init__" else package]
        if package not in self.paths and not self._installed:
            last = posixpath.basename(package)
            folders += [one for one in self._holders.get(name, ()) if posixpath.basename(one) == last]
        return next(filter(self._exists, (posixpath.join(folder, name) for folder in folders)), None)

    def may_reach(self, path: str, folder: str) -> bool:
        """Tell, without parsing the file, whether it could import a module of the folder."""
        may_be_root = not folder or not (self._installed or folder in self.paths)
        is_named = posixpath.basename(folder) in self._files[path].words
        return may_be_root or is_named or path.startswith(f"{folder}/")

    def packages_of(self, stem: str) -> Iterator[str]:
        """Yield the module, and each package through which it can be reached."""
        yield stem
        for folder in _folders_above(stem):
            yield folder
            if folder not in self.paths:
                name = posixpath.basename(folder)
                yield from (posixpath.join(holder, name) for holder in self._holders.get(name, ()))

    def _exists(self, stem: str) -> bool:
        return stem in self.paths or stem in self._folders

    def _candidates(self, importer: str, module: str) -> Iterator[str]:
        """Yield the stems that the module may have, the nearest first."""
        top = module.partition(".")[0]
        near = [""] if self._installed else [*_folders_above(importer), "", "src"]
        holders = self._holders.get(top, [])
        roots = [root for root in near if root in holders]
        if not self._installed:
            far = (root for root in holders if root not in near)
            roots += sorted(far, key=lambda root: -len(posixpath.commonpath([root, importer])))
        for root in roots:
            stem = posixpath.join(root, module.replace(".", "/"))
            if not self._exists(stem) or self.paths.get(stem) == importer:
                continue
            if top in self._watched:
                # A folder without __init__.py, such as a project's alembic/, hides no installed package.
                is_in_namespace = posixpath.join(root, top) not in self.paths
                is_meant = stem in self.paths and (root in near or is_in_namespace)
                is_meant = is_meant and (self._installed or self._can_serve(root, stem, importer, module))
            elif top in standard_modules(ANY_PYTHON):
                is_meant = root in near and stem in self.paths and not self._is_in_package(root)
            else:
                is_meant = root in near or self._can_serve(root, stem, importer, module)
            if is_meant:
                yield stem

    def _can_serve(self, root: str, stem: str, importer: str, module: str) -> bool:
        """Tell whether the importer could work with this module of the project in place of another."""
        if self._is_in_package(root):
            return False
        if stem not in self.paths:
            return True
        file = self._files[self.paths[stem]]
        # A wrapper that is named after what it wraps would import itself.
        if stem not in self._folders and any(module in prefixes(one.module) for one in file.imports or ()):
            return False
        taken = self._files[importer].names_taken_from(module)
        return all(file.may_define(name) or self.submodule(stem, name) for name in taken)

    def _is_in_package(self, folder: str) -> bool:
        """Tell whether a folder without `__init__.py` is imported as a package, and so is no root."""
        if folder not in self._in_package:
            name = posixpath.basename(folder)
            around = ["__init__", *_folders_above(folder)]
            self._in_package[folder] = any(stem in self.paths for stem in around) or (
                name not in ("", "src") and any(self._imports_from(path, folder) for path in self._files)
            )
        return self._in_package[folder]

    def _imports_from(self, path: str, folder: str) -> bool:
        """Tell whether the file imports one of the folder's modules by way of the folder."""
        file, name = self._files[path], posixpath.basename(folder)
        if posixpath.dirname(path) == folder and any(one.module[0] == "." for one in file.imports or ()):
            return True
        for one in (file.imports or ()) if name in file.words else ():
            for dotted in prefixes(f"{one.module}.{one.name}".strip(".")):
                package, _, child = dotted.replace(".", "/").rpartition("/")
                # In `core/core/`, the name means the inner folder.
                if f"/{folder}".endswith(f"/{package}") and package and self._exists(f"{folder}/{child}"):
                    return not self._exists(f"{folder}/{package}")
        return False


def _folders_above(path: str) -> Iterator[str]:
    """Yield the folders that hold the path, the innermost first."""
    while path := posixpath.dirname(path):
        yield path
