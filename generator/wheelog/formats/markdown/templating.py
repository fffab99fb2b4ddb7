"""The Jinja environment, and the front matter and first comment that every page has."""

import json
import re
import traceback
from collections.abc import Callable, Mapping
from functools import cache
from html import escape
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined, TemplateError, select_autoescape

from wheelog import wording
from wheelog.cache.stages import code_version
from wheelog.formats import urls
from wheelog.formats.markdown import escaping, notes
from wheelog.formats.markdown.assets import Templates
from wheelog.formats.markdown.compiled import compiled_templates
from wheelog.model.errors import WheelogError
from wheelog.model.text import byte_size, count, visible

Files = dict[str, bytes]


def render(template: str, **context: Any) -> str:
    return render_text(Templates(None), template, **context)


def render_text(templates: Templates, template: str, pasted: bool = False, **context: Any) -> str:
    """Render a template. Markdown to be `pasted` elsewhere lacks the comments, which only the site reads."""
    try:
        return (
            _environment(templates, template.endswith(".md"), pasted).get_template(template).render(context)
        )
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)
        own = [frame for frame in frames if templates.own in Path(frame.filename).parents]
        if isinstance(error, WheelogError | OSError) and not isinstance(error, TemplateError):
            raise
        if not (own or (templates.own and isinstance(error, TemplateError | UnicodeError))):
            raise
        where = f"{own[-1].filename}, line {own[-1].lineno}" if own else f"{template} with {templates.own}"
        raise WheelogError(
            f"{where}: {error}. Correct the template, or delete it to get wheelog's own."
        ) from None


def render_page(
    templates: Templates,
    kind: str,
    folder: str,
    title: str,
    description: str,
    *,
    data: Mapping[str, str] | None = None,
    script: str = "",
    searchable: bool = False,
    **context: Any,
) -> Files:
    """Render a page of the site, with its front matter, as the file `index.md` in its folder.

    `data` is for the page's script: `scripts/pages/KIND.js` if there is one, or else `script`.
    """
    templates = _first_seen(templates)
    context = {"kind": kind, "title": title, "root": "../" * folder.count("/")} | context
    root = context["root"]
    front_matter = {
        # Themes put these two into the page as they are.
        "title": escape(visible(title), quote=False),
        "description": escape(visible(description)).replace("&gt;", ">"),
        "hide": ["toc", "footer"] + ["navigation"] * (kind not in ("home", "lock")),
        "search": {"exclude": not searchable},
        "render_macros": False,
        "wheelog": kind,
    }
    if feed := context.get("feed", "package" in context and f"{root}feed.xml"):
        front_matter["feed"] = feed
    head = "".join(f"{key}: {json.dumps(value, ensure_ascii=False)}\n" for key, value in front_matter.items())
    frame = {
        "kind": kind,
        "root": root or "./",
        "assets": templates.assets_folder,
        "script": kind if f"pages/{kind}.js" in templates.scripts else script,
        **(data or {}),
    }
    attributes = "".join(f" {name}={escaping.quoted(value)}" for name, value in frame.items() if value)
    body = render_text(templates, f"pages/{kind}.md", **context)
    return {f"{folder}index.md": f"---\n{head}---\n\n<!-- wheelog{attributes} -->\n\n{body}".encode()}


class _WithoutComments(FileSystemLoader):
    def get_source(self, environment: Environment, template: str) -> tuple[str, str, Callable[[], bool]]:
        source, name, is_current = super().get_source(environment, template)
        return re.sub(r"(?m)^<!--.*?-->\n| ?<!--.*?-->", "", source), name, is_current


def _as_visible_text(value: object) -> object:
    return visible(value) if type(value) is str else value


@cache
def _first_seen(templates: Templates) -> Templates:
    """Return the first equal `Templates`, which has read its files already."""
    return templates


@cache
def _environment(templates: Templates, for_markdown: bool, pasted: bool) -> Environment:
    environment = Environment(
        loader=(_WithoutComments if pasted else FileSystemLoader)(templates.folders, encoding="utf-8-sig"),
        autoescape=select_autoescape(["html", "xml"]),
        finalize=None if for_markdown else _as_visible_text,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        auto_reload=False,
        bytecode_cache=compiled_templates(code_version(__name__), for_markdown, pasted),
    )
    environment.filters |= {
        "code": escaping.code,
        "prose": escaping.prose,
        "phrase": escaping.phrase,
        "cell": escaping.cell,
        "fence": escaping.fence,
        "size": byte_size,
        "count": count,
        "thousands": "{:,}".format,
    }
    environment.globals |= {
        "notes": notes,
        "urls": urls,
        "wording": wording,
        "templates": _first_seen(templates),
        "pasted": pasted,
    }
    return environment
