"""The Jinja environment, and how a page becomes Markdown plus the finished HTML that replaces it."""

import hashlib
import json
from functools import cache
from html import escape
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined, select_autoescape
from markupsafe import Markup

from wheelog.model.text import byte_size, count, visible, visible_block
from wheelog.render import markdown, urls, wording
from wheelog.render.assets import TEMPLATES, Templates

Files = dict[str, bytes]
HTML_FOLDER = ".wheelog/html"


def render(template: str, **context: Any) -> str:
    return _environment(template.endswith(".md")).get_template(template).render(context)


def render_page(
    name: str, folder: str, title: str, description: str, searchable: bool = False, **context: Any
) -> Files:
    """`pages/NAME.md` reads well anywhere; wheelog's extension swaps it for `pages/NAME.html`."""
    context |= {"kind": name, "title": title, "root": "../" * folder.count("/")}
    html = render(f"pages/{name}.html", **context).encode()
    key = hashlib.sha256(html).hexdigest()[:32]
    front_matter = {
        # Themes put these two into the page as they are.
        "title": escape(visible(title)),
        "description": escape(visible(description)),
        "hide": ["toc", "footer"] + ["navigation"] * (name != "home"),
        "search": {"exclude": not searchable},
        "render_macros": False,
    }
    head = "".join(
        f"{field}: {json.dumps(value, ensure_ascii=False)}\n" for field, value in front_matter.items()
    )
    page = f"---\n{head}---\n\n<!-- wheelog:{key} -->\n\n{render(f'pages/{name}.md', **context)}"
    return {f"{folder}index.md": page.encode(), f"{HTML_FOLDER}/{key}.html": html}


def _as_visible_text(value: object) -> object:
    return visible(value) if type(value) is str else value


@cache
def _environment(for_markdown: bool) -> Environment:
    environment = Environment(
        loader=FileSystemLoader(TEMPLATES),
        autoescape=select_autoescape(["html", "xml"]),
        finalize=None if for_markdown else _as_visible_text,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        auto_reload=False,
    )
    environment.filters |= {
        "code": markdown.code,
        "prose": markdown.prose,
        "fence": markdown.fence,
        "diff_fence": markdown.diff_fence,
        "size": byte_size,
        "count": count,
        "thousands": "{:,}".format,
        "block": lambda lines: Markup.escape(visible_block("\n".join(lines))),
    }
    environment.globals |= {"urls": urls, "wording": wording, "templates": Templates(None)}
    return environment
