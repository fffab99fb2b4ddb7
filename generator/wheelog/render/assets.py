"""The files of `templates/`, each of which a site can replace, and the scripts and styles among them."""

import posixpath
import re
from dataclasses import dataclass
from functools import cached_property
from importlib.resources import files
from pathlib import Path

from wheelog.model.keys import key_of

TEMPLATES = Path(str(files("wheelog.templates")))


@dataclass(frozen=True)
class Templates:
    own: Path | None  # the site's templates_dir

    def below(self, folder: str) -> dict[str, bytes]:
        """Each file below the folder, by its name in there."""
        found = {
            path.relative_to(root / folder).as_posix(): path
            for root in filter(None, (TEMPLATES, self.own))
            for path in (root / folder).rglob("[!.]*.*")
            if path.is_file() and path.suffix not in (".py", ".pyc")
        }
        return {name: found[name].read_bytes() for name in sorted(found)}

    @cached_property
    def version(self) -> str:
        return key_of(self.below("."))

    @cached_property
    def assets(self) -> dict[str, bytes]:
        return self.below("scripts") | {"wheelog.css": b"\n".join(self.below("styles").values())}

    @cached_property
    def assets_folder(self) -> str:
        """Named by its content, so that a browser never mixes the scripts of two builds."""
        return f"assets/{key_of(self.assets)[:10]}/"

    def modules_for(self, *scripts: str) -> list[str]:
        """The scripts, and all that they import statically."""
        found = list(scripts)
        for name in found:
            for relative in re.findall(r'from "(\..+?)"', self.assets[name].decode()):
                imported = posixpath.normpath(posixpath.join(name, "..", relative))
                found += [imported] * (imported not in found)
        return found
