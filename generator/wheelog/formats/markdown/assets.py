"""The files of `templates/`, each of which a site can replace, and the scripts and styles among them."""

from codecs import BOM_UTF8
from dataclasses import dataclass
from functools import cached_property
from importlib.resources import files
from pathlib import Path

from wheelog.formats.markdown.bundle import bundle
from wheelog.model.errors import WheelogError
from wheelog.model.keys import key_of
from wheelog.model.text import decode, encode

TEMPLATES = Path(str(files("wheelog.templates")))


@dataclass(frozen=True)
class Templates:
    own: Path | None  # the site's templates_dir

    @property
    def folders(self) -> list[Path]:
        """The first that has a file wins."""
        if self.own and not self.own.is_dir():
            raise WheelogError(
                f"templates_dir is {self.own}, which is no folder. Create it, or drop the setting."
            )
        return [self.own, TEMPLATES] if self.own else [TEMPLATES]

    def below(self, folder: str) -> dict[str, bytes]:
        """Each file below the folder, by its name in there."""
        found = {
            path.relative_to(root / folder).as_posix(): path
            for root in reversed(self.folders)
            for path in (root / folder).rglob("[!.]*")
            if path.is_file() and path.suffix not in (".py", ".pyc")
        }
        return {name: found[name].read_bytes() for name in sorted(found)}

    @cached_property
    def version(self) -> str:
        return key_of(self.below("."))

    @cached_property
    def scripts(self) -> dict[str, bytes]:
        return self.below("scripts")

    @cached_property
    def assets(self) -> dict[str, bytes]:
        styles = (style.removeprefix(BOM_UTF8) for style in self.below("styles").values())
        names = [name for name in self.scripts if name.endswith(".js")]
        script = bundle({name: decode(self.scripts[name].removeprefix(BOM_UTF8)) for name in names})
        others = {name: data for name, data in self.scripts.items() if name not in names}
        return others | {"main.js": encode(script), "wheelog.css": b"\n".join(styles)}

    @cached_property
    def assets_folder(self) -> str:
        """Named by its content, so that a browser never mixes the scripts of two builds."""
        return f"assets/{key_of(self.assets)[:10]}/"
