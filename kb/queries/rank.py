"""Ranking every domain on the reviews that use some words, with no model in between."""

import re
from collections import defaultdict
from dataclasses import dataclass

from sqlalchemy import ColumnElement, or_, select

from kb import schema
from kb.database import KnowledgeBase
from kb.figures import as_figures
from lifelong.errors import LifelongError
from lifelong.findings import Fact, Figures, Finding, finding, ranked

MAX_WORDS = 50


@dataclass(frozen=True)
class _Named:
    domain: str


@dataclass(frozen=True)
class RankedDomain(Finding, _Named):
    """A domain's reviews that use the words. Here `share` is their share of all its reviews."""


def rank(kb: KnowledgeBase, *words: str, sort: str = "rating") -> list[RankedDomain]:
    """The domains in which any review uses any of the words, by rating, share, cost or growth.

    Case is ignored, and a word in Latin letters matches the start of a word: ship finds shipping.
    """
    wanted = [word.strip() for word in words if word.strip()]
    if not 0 < len(wanted) <= MAX_WORDS:
        raise LifelongError(f"give from 1 to {MAX_WORDS} words")
    pattern = re.compile("|".join(map(_at_a_start, wanted)), re.IGNORECASE)
    review, figure = schema.review.c, schema.domain_figure.c
    candidates = select(
        review.domain_id, review.text, review.rating, review.date >= figure.recent_since
    ).where(review.domain_id == figure.domain_id, or_(*map(_holding, wanted)))
    wholes = select(schema.domain.c.name, schema.domain_figure).join(schema.domain_figure)
    facts: defaultdict[int, list[Fact]] = defaultdict(list)
    with kb.read() as connection:
        for domain_id, text, rating, recent in connection.execute(candidates):
            if pattern.search(text):
                facts[domain_id].append((rating, recent))
        domains = [row for row in connection.execute(wholes) if row.domain_id in facts]
    found = []
    for row in sorted(domains, key=lambda row: row.name):
        part, whole = Figures.of(facts[row.domain_id]), as_figures(row)
        standing = finding(part.reviews / whole.reviews, part, whole, len(domains))
        found.append(RankedDomain(row.name, **vars(standing)))
    return ranked(found, sort)


def _at_a_start(word: str) -> str:
    return ("(?<![a-z])" if word[0].isascii() and word[0].isalpha() else "") + re.escape(word)


def _holding(word: str) -> ColumnElement[bool]:
    """Folding the case of every review takes as long as the search, and Chinese has none."""
    text = schema.review.c.text
    contains = text.contains if word.lower() == word.upper() else text.icontains
    return contains(word, autoescape=True)
