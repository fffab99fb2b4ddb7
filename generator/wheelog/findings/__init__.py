"""Facts that are worth a look. A release has marks, and a pair's findings follow from those at its ends."""

from wheelog.findings.marks import find_marks
from wheelog.findings.rules import listing_findings, new_findings
from wheelog.model.findings import Marks

__all__ = ["Marks", "find_marks", "listing_findings", "new_findings"]
