"""The inputs from which an API is read, and which of them differ from those of the release before."""

import re

from wheelog.api.memo import Memo
from wheelog.model.files import Contents, Member, Snapshot
from wheelog.python.modules import find_modules, is_native, module_names, native_stems
from wheelog.python.outline import read_outline
from wheelog.python.shapes import Outline

DEEPEST_MODULE = 50


class Inputs:
    """Whatever is kept in `memo` asks here, or reads only the files of its own module."""

    def __init__(self, snapshot: Snapshot, version: str = "") -> None:
        found = find_modules(snapshot)
        self.files = {name: file for name, file in found.items() if name.count(".") < DEEPEST_MODULE}
        self.modules = module_names(self.files)
        self.stubs = {
            name: stub for name, file in self.files.items() if (stub := snapshot.members.get(f"{file.path}i"))
        }
        native = native_stems(snapshot)
        self.stubs_of_native = {
            name for name, file in self.files.items() if file.path.removesuffix(".pyi") in native
        }
        # The paths of modules that do not parse, or are past a limit.
        self.unread = {file.path for name, file in found.items() if name not in self.files}
        self.memo = Memo()
        self.met_limit = False
        self.starred = 0  # names bound by star imports, with those of the releases taken over
        self._version = version
        self._texts: set[str] = set()  # that were searched for the version

    def take_over(self, earlier: "Inputs") -> None:
        """Start from those of its results that hold here, too."""
        replaced = (self.files.items() ^ earlier.files.items()) | (self.stubs.items() ^ earlier.stubs.items())
        changed = {name for name, _ in replaced} | (self.stubs_of_native ^ earlier.stubs_of_native)
        for module in self.modules ^ earlier.modules:
            changed |= {module, _folder_of(module)}
        changed.update(text for text in earlier._texts if self._version in text or earlier._version in text)
        self.memo.take_over(earlier.memo, changed)
        self.starred, self._texts = earlier.starred, earlier._texts - changed

    def has(self, module: str) -> bool:
        found = module in self.modules
        self.memo.consult(module if found else _folder_of(module))
        return found

    def restates_version(self, text: str) -> bool:
        if "." not in text or text[0] not in "'\"":
            return False
        self._texts.add(text)
        self.memo.consult(text)
        if "." not in self._version or self._version not in text:
            return False
        return bool(re.search(rf"(?<![\d.]){re.escape(self._version)}(?![\w.])", text))

    def read(self, file: Member, contents: Contents) -> Outline | None:
        if is_native(file.path):
            return None
        outline = contents.analyse(read_outline, file) if file.readable else None
        if not outline:
            self.unread.add(file.path)
            self.memo.tie_to_release()
        return outline

    def give_up(self, module: str) -> None:
        self.met_limit = True
        if module in self.files:
            self.unread.add(self.files[module].path)


def _folder_of(module: str) -> str:
    """Stands for the list of modules beside this one."""
    return module.rpartition(".")[0] + "/"
