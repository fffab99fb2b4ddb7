"""All that pages, feeds, the browser and the terminal say about a comparison."""

from wheelog.wording import notes
from wheelog.wording.api import api_parts
from wheelog.wording.facts import details
from wheelog.wording.files import (
    change_name,
    event_remark,
    fate,
    file_remark,
    release_labels,
    shipped_name,
    totals,
    undiffed,
)
from wheelog.wording.headline import headline, headline_parts
from wheelog.wording.items import Fold, Item, Part, Section, plain
from wheelog.wording.packaging import status_text
from wheelog.wording.sections import TOPICS, remarks, sections, topics

__all__ = [
    "TOPICS",
    "Fold",
    "Item",
    "Part",
    "Section",
    "api_parts",
    "change_name",
    "details",
    "event_remark",
    "fate",
    "file_remark",
    "headline",
    "headline_parts",
    "notes",
    "plain",
    "release_labels",
    "remarks",
    "sections",
    "shipped_name",
    "status_text",
    "topics",
    "totals",
    "undiffed",
]
