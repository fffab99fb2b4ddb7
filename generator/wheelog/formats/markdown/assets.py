"""The files of `templates/`, each of which a site can replace, and the scripts and styles among them."""

import json
import posixpath
import re
from codecs import BOM_UTF8
from dataclasses import dataclass
from functools import cached_property
from importlib.resources import files
from pathlib import Path, PurePosixPath

from wheelog.model.errors import WheelogError
from wheelog.model.keys import key_of

TEMPLATES = Path(str(files("wheelog.templates")))
# What every page loads. A browser that was left to follow the imports would wait once for each level.
_STARTER = """\
const modules = %s;
const page = document.querySelector("wheelog-page");
for (const name of modules[page?.dataset.script] ?? modules[""]) {
  const href = new URL(name, import.meta.url);
  document.head.append(Object.assign(document.createElement("link"), { rel: "modulepreload", href }));
}
import("./scripts/main.js");
"""
_RELATIVE_IMPORT = re.compile(r"""from(?<!\wfrom) ["'](\.[^"'\n]+)["']""")


@dataclass(frozen=True)
class Templates:
    own: Path | None  # the site's templates_dir

    @property
    def folders(self) -> list[Path]:
        """The folders in which a template is sought, the site's own first."""
        if self.own and not self.own.is_dir():
            raise WheelogError(
                f"templates_dir is {self.own}, which is no folder. Create it, or drop the setting."
            )
        return [self.own, TEMPLATES] if self.own else [TEMPLATES]

    def below(self, folder: str) -> dict[str, bytes]:
        """Return each file below the folder, by its name in there."""
        found = {
            path.relative_to(root / folder).as_posix(): path
            for root in reversed(self.folders)
            for path in (root / folder).rglob("[!.]*")
            if path.is_file() and path.suffix not in (".py", ".pyc")
        }
        return {name: found[name].read_bytes() for name in sorted(found)}

    @cached_property
    def cache_key(self) -> str:
        return key_of(self.below("."))

    @cached_property
    def scripts(self) -> dict[str, bytes]:
        return self.below("scripts")

    def modules_of(self, page: str) -> list[str]:
        """List the assets that a page imports if it starts `scripts/pages/PAGE.js`, for preloading.

        The list is only a hint: the browser fetches by itself any module that it lacks.
        """
        names = [name for name in ("main.js", f"pages/{page}.js") if name in self.scripts]
        for name in names:
            for target in _RELATIVE_IMPORT.findall(self.scripts[name].decode(errors="replace")):
                imported = posixpath.normpath(posixpath.join(name, "..", target))
                if imported in self.scripts and imported not in names:
                    names.append(imported)
        return [f"scripts/{name}" for name in names]

    @cached_property
    def assets(self) -> dict[str, bytes]:
        """The files that browsers load: the scripts as they are, their starter, and one style sheet."""
        styles = (style.removeprefix(BOM_UTF8) for style in self.below("styles").values())
        pages = [PurePosixPath(name).stem for name in self.scripts if name.startswith("pages/")]
        modules = {page: self.modules_of(page) for page in ["", *pages]}
        return {
            **{f"scripts/{name}": data for name, data in self.scripts.items()},
            "main.js": (_STARTER % json.dumps(modules)).encode(),
            "wheelog.css": b"\n".join(styles),
        }

    @cached_property
    def assets_folder(self) -> str:
        """The assets' folder, named by its content so that a browser never mixes two builds' scripts."""
        return f"assets/{key_of(self.assets)[:10]}/"
