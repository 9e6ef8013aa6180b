"""Figures and users' text as they are shown, alike in tables and in the report."""

import re
from collections.abc import Sequence

from lifelong.findings import MIN_REVIEWS, Finding

# Control codes, and the marks that reorder the rest of a line.
_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def plain(text: str) -> str:
    """One line, with control codes spelled out instead of obeyed."""
    return _CONTROLS.sub(lambda code: " " if code[0].isspace() else ascii(code[0])[1:-1], text)


def percent(share: float | None) -> str:
    return "" if share is None else f"{share:.1%}"


def stars(rating: float | None, rated: int) -> str:
    """A mean rating with its count."""
    return "" if rating is None else f"{rating:.2f} ({rated:,})"


def signed(value: float | None, digits: int = 2) -> str:
    return "" if value is None else f"{round(value, digits) + 0.0:+.{digits}f}"  # never -0.00


def against_domain(finding: Finding) -> str:
    """The gap to the domain's mean rating, starred where it is too large to be chance."""
    if finding.rating is None or finding.domain_rating is None:
        return ""
    if finding.rated < MIN_REVIEWS:
        return "too few"
    return signed(finding.rating - finding.domain_rating) + ("*" if finding.verdict else "")


def trend(finding: Finding) -> str:
    if finding.trend is None:
        return "too few" if finding.recent + finding.earlier else ""
    earlier = f"{percent(finding.earlier_share)} ({finding.earlier:,})"
    return f"{finding.trend} {earlier} → {percent(finding.recent_share)} ({finding.recent:,})"


def first_few(names: Sequence[str], most: int = 3) -> str:
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(names[:most]) + more


def clipped(text: str, length: int) -> str:
    return text if len(text) <= length else text[: length - 1] + "…"
