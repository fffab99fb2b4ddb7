"""The scripts as one file, so that a page waits for one request however many modules there are."""

import json
import posixpath
import re
from collections.abc import Mapping

from wheelog.model.errors import WheelogError

_COMMENTS = re.compile(r"/\*\*\s.*?\*/|^ *// [^\n]*", re.DOTALL | re.MULTILINE)
_IMPORT = re.compile(r"""^import (\{[^}]*\}) from ["'](\.[^"']+)["']""", re.MULTILINE)
_EXPORT = re.compile(r"^export (?=(?:(?:async )?function\*?|class|const) ([\w$]+))", re.MULTILINE)
_OTHER_FORM = re.compile(r"^(?:import|export)[ {*].*", re.MULTILINE)
# A module runs when it is first asked for. Names are relative to `scripts/`.
_LOADER = """const loaded = {};
export const load = (name) => (loaded[name] ??= modules[name]());
load("main.js");
"""


def bundle(scripts: Mapping[str, str]) -> str:
    modules = "".join(f"{json.dumps(name)}() {{\n{_function_body(name, scripts)}}},\n" for name in scripts)
    return f"const modules = {{\n{modules}}};\n{_LOADER}"


def _function_body(name: str, scripts: Mapping[str, str]) -> str:
    def imported(match: re.Match[str]) -> str:
        target = posixpath.normpath(posixpath.join(name, "..", match[2]))
        if target not in scripts:
            raise WheelogError(
                f"scripts/{name} imports scripts/{target}, which is neither in templates_dir nor "
                "one of wheelog's. Add it, or correct the import."
            )
        return f"const {match[1].replace(' as ', ': ')} = load({json.dumps(target)})"

    text = _IMPORT.sub(imported, _COMMENTS.sub("", scripts[name])).replace("import(`./", "load(`")
    exported, text = _EXPORT.findall(text), _EXPORT.sub("", text)
    if other := _OTHER_FORM.search(text):
        raise WheelogError(
            f"scripts/{name} has `{other[0].strip()}`, which wheelog cannot join with the other scripts. "
            'Write `import { name } from "./file.js"`, and `export` before a const, function or class.'
        )
    return f"{text}\nreturn {{ {', '.join(exported)} }};\n"
