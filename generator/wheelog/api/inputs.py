"""The one way from the API's rules to a release: its modules, their files, its version and its Pythons."""

import re
from collections.abc import Hashable
from typing import NamedTuple

from wheelog.api.results import THIS_RELEASE, Results
from wheelog.model.files import Contents, Member, Snapshot
from wheelog.model.pythons import ANY_PYTHON, Pythons
from wheelog.python.modules import find_modules, is_extension, module_names, native_stems
from wheelog.python.reader import reading_of
from wheelog.python.shapes import Outline

DEEPEST_MODULE = 50
# The questions. `_start_from` must list every subject whose answer differs.
_HAS, _FILES, _VERSION = "has module", "files of", "holds version"


class ModuleFiles(NamedTuple):
    file: Member
    stub: Member | None  # the `.pyi` beside its source
    is_stub_of_native: bool


class Inputs:
    """Answers questions about one release, and notes in `results` which result asked each one."""

    def __init__(
        self, snapshot: Snapshot, contents: Contents, version: str = "", pythons: Pythons = ANY_PYTHON
    ) -> None:
        found, native = find_modules(snapshot), native_stems(snapshot)
        self._files = {
            name: ModuleFiles(
                file, snapshot.members.get(f"{file.path}i"), file.path.removesuffix(".pyi") in native
            )
            for name, file in found.items()
            if name.count(".") < DEEPEST_MODULE
        }
        self._modules = module_names(self._files)
        self._contents = contents
        self._version = version
        self._versioned: set[str] = set()  # the texts that were tested for the version
        self.pythons = pythons  # whose standard library it builds on
        self.results = Results()
        # The paths of modules that do not parse, or are past a limit.
        self.unread = {file.path for name, file in found.items() if name not in self._files}
        self.met_limit = False
        self.starred = 0  # names bound by star imports, here and in the results that were kept

    def keep_results_of(self, earlier: "Inputs") -> None:
        """Start from those results of another release whose questions get the same answers here."""
        if earlier.pythons == self.pythons:
            self._start_from(earlier, earlier.results.copy())

    def take_results_of(self, earlier: "Inputs") -> list[Hashable]:
        """Do the same without a copy, which uses `earlier` up. Return the keys of the void results."""
        return self._start_from(earlier, earlier.results)

    def _start_from(self, earlier: "Inputs", results: Results) -> list[Hashable]:
        files, were = self._files, earlier._files
        changed = [
            *((_HAS, module) for module in self._modules ^ earlier._modules),
            *((_FILES, module) for module, now in files.items() if now != were.get(module)),
            *((_FILES, module) for module in were.keys() - files.keys()),
            *(
                (_VERSION, text)
                for text in earlier._versioned
                if self._holds_version(text) != earlier._holds_version(text)
            ),
        ]
        self.results, self.starred, self._versioned = results, earlier.starred, earlier._versioned.copy()
        return results.forget(changed)

    def modules(self) -> list[str]:
        """List the names of all modules, each package before what it holds."""
        self.results.note_read(THIS_RELEASE)
        return sorted(self._modules)

    def has(self, module: str) -> bool:
        self.results.note_read((_HAS, module))
        return module in self._modules

    def files(self, module: str) -> ModuleFiles | None:
        """Return the module's files, or None if it is a bare folder or is not in the release."""
        self.results.note_read((_FILES, module))
        return self._files.get(module)

    def restates_version(self, text: str) -> bool:
        """Return whether the text is a string literal that holds the release's own version."""
        if not ("." in text and text[0] in "'\""):
            return False
        self._versioned.add(text)
        self.results.note_read((_VERSION, text))
        return self._holds_version(text)

    def read(self, file: Member) -> Outline | None:
        """Return the file's outline, or None if it is native code or does not parse."""
        if is_extension(file.path):
            return None
        outline = reading_of(file, self._contents).outline
        if not outline:
            self.unread.add(file.path)
            self.results.note_read(THIS_RELEASE)  # so that each release names it
        return outline

    def give_up(self, module: str) -> None:
        """Record that the module is past a limit on reading."""
        self.met_limit = True
        if module in self._files:
            self.unread.add(self._files[module].file.path)

    def _holds_version(self, text: str) -> bool:
        if "." not in self._version or self._version not in text:
            return False
        return bool(re.search(rf"(?<![\d.]){re.escape(self._version)}(?![\w.])", text))
