"""What a group of reviews shows, and whether it is more than chance. Standard library only."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from math import erfc, inf, sqrt
from typing import Self, TypeAlias, TypeVar

from lifelong.errors import LifelongError

MIN_REVIEWS = 20
"""A figure that rests on fewer reviews is shown with its count, but never ranked."""
RECENT_DAYS = 90
"""A trend compares a domain's last 90 days of reviews with all its earlier ones."""
THEME_WORDS = 8
"""A review mentions a theme when it uses one of the theme's leading words."""
FALSE_ALARM_RATE = 0.01
RANKINGS = ("share", "cost", "rating", "growth")

Fact: TypeAlias = tuple[float | None, bool | None]
"""All that is counted of a review: its rating, and whether it is recent. Either may be unknown."""


@dataclass(frozen=True)
class Ratings:
    """The count, mean and population variance of some ratings."""

    count: int
    mean: float
    variance: float

    def without(self, part: "Ratings") -> "Ratings":
        """What is left when some of these ratings are taken away."""
        count = self.count - part.count
        if count <= 0:
            return Ratings(0, 0.0, 0.0)
        mean = (self.count * self.mean - part.count * part.mean) / count
        squares = self._sum_of_squares() - part._sum_of_squares()
        return Ratings(count, mean, max(squares / count - mean**2, 0.0))

    def _sum_of_squares(self) -> float:
        return self.count * (self.variance + self.mean**2)


@dataclass(frozen=True)
class Figures:
    """Counts over a domain's reviews, or over those of them that mention a topic or theme."""

    reviews: int
    rated: int
    rating: float | None
    rating_variance: float | None
    recent: int
    """Dated reviews from the recent period."""
    earlier: int
    """Dated reviews from before it."""

    @classmethod
    def of(cls, reviews: Iterable[Fact]) -> Self:
        stars: Counter[float] = Counter()
        periods: Counter[bool | None] = Counter()
        for (rating, recent), count in Counter(reviews).items():
            periods[recent] += count
            if rating is not None:
                stars[rating] += count
        mean = variance = None
        if rated := stars.total():
            mean = sum(rating * count for rating, count in stars.items()) / rated
            variance = sum((rating - mean) ** 2 * count for rating, count in stars.items()) / rated
        return cls(periods.total(), rated, mean, variance, periods[True], periods[False])

    @property
    def ratings(self) -> Ratings:
        return Ratings(self.rated, self.rating or 0.0, self.rating_variance or 0.0)


@dataclass(frozen=True)
class Finding:
    """How the reviews that mention a subject stand against their whole domain."""

    share: float
    """The subject's share of the domain's words."""
    reviews: int
    """Reviews that mention it."""
    rated: int
    """Those of them that have a rating."""
    rating: float | None
    """Their mean rating."""
    domain_rating: float | None
    """The mean rating of the whole domain."""
    stars_cost: float | None
    """What the domain's mean would gain if these reviews were rated like the others; negative
    for a subject that lifts it. None when either side has too few ratings."""
    verdict: str | None
    """`worse` or `better` than the other reviews, where the gap is too large to be chance."""
    recent: int
    """Reviews from the recent period that mention the subject."""
    earlier: int
    """Earlier reviews that mention it."""
    recent_share: float | None
    """`recent` as a share of all the domain's recent reviews."""
    earlier_share: float | None
    """`earlier` as a share of all its earlier reviews."""
    growth: float | None
    """`recent_share - earlier_share`. None when it rests on too few reviews."""
    trend: str | None
    """`rising` or `falling` where the growth is too large to be chance, else `steady`."""

    def standing(self, by: str) -> float | None:
        """What it is ranked on, highest first; None where that rests on too few reviews."""
        if by == "share":
            return self.share if self.reviews >= MIN_REVIEWS else None
        if by == "rating":
            return -(self.rating or 0.0) if self.rated >= MIN_REVIEWS else None
        return self.stars_cost if by == "cost" else self.growth


def finding(share: float, part: Figures, whole: Figures, tests: int) -> Finding:
    """Judge one of the `tests` subjects of a domain."""
    others = whole.ratings.without(part.ratings)
    cost = verdict = growth = trend = None
    if min(part.rated, others.count) >= MIN_REVIEWS:
        cost = others.mean - whole.ratings.mean
        if beyond_chance(rating_shift(others, part.ratings), tests):
            verdict = "worse" if cost > 0 else "better"
    if min(whole.recent, whole.earlier, part.recent + part.earlier) >= MIN_REVIEWS:
        growth = part.recent / whole.recent - part.earlier / whole.earlier
        trend = "steady"
        if beyond_chance(
            share_shift(part.earlier, whole.earlier, part.recent, whole.recent), tests
        ):
            trend = "rising" if growth > 0 else "falling"
    return Finding(
        share=share,
        reviews=part.reviews,
        rated=part.rated,
        rating=part.rating,
        domain_rating=whole.rating,
        stars_cost=cost,
        verdict=verdict,
        recent=part.recent,
        earlier=part.earlier,
        recent_share=part.recent / whole.recent if whole.recent else None,
        earlier_share=part.earlier / whole.earlier if whole.earlier else None,
        growth=growth,
        trend=trend,
    )


Subject = TypeVar("Subject", bound=Finding)


def ranked(subjects: Iterable[Subject], by: str) -> list[Subject]:
    """Largest, dearest, worst-rated or fastest-growing first; those with too few reviews last."""
    if by not in RANKINGS:
        raise LifelongError(f"cannot rank by {by!r}; choose {', '.join(RANKINGS)}")

    def place(subject: Subject) -> tuple[float, float]:
        standing = subject.standing(by)
        return inf if standing is None else -standing, -subject.share

    return sorted(subjects, key=place)


def leader(subjects: Iterable[Subject], by: str) -> Subject | None:
    """The first in rank, if any has enough reviews to be ranked."""
    return next((each for each in ranked(subjects, by) if each.standing(by) is not None), None)


def share_shift(hits_before: int, of_before: int, hits_after: int, of_after: int) -> float:
    """The p-value of a gap between the shares of two separate groups of reviews.

    This is the two-proportion z-test with Yates's correction, and 1 for too few reviews.
    """
    hits, total = hits_before + hits_after, of_before + of_after
    if min(of_before, of_after, hits) < MIN_REVIEWS or hits == total:
        return 1.0
    spread = 1 / of_before + 1 / of_after
    gap = abs(hits_after / of_after - hits_before / of_before) - spread / 2
    return _two_sided(max(gap, 0.0), hits / total * (1 - hits / total) * spread)


def rating_shift(before: Ratings, after: Ratings) -> float:
    """The p-value of a gap between the mean ratings of two separate groups; 1 for too few."""
    if min(before.count, after.count) < MIN_REVIEWS:
        return 1.0
    # Stars pile up at five, so a small group often has no variance of its own by luck.
    # Both groups are given the larger one.
    variance = max(before.variance, after.variance) * (1 / before.count + 1 / after.count)
    return _two_sided(abs(after.mean - before.mean), variance)


def beyond_chance(p_value: float, tests: int) -> bool:
    """Whether to report one of `tests` comparisons, at one false alarm per hundred such sets."""
    return p_value * tests < FALSE_ALARM_RATE


def _two_sided(gap: float, variance: float) -> float:
    if gap < 1e-6:  # rounding, where every rating is the same
        return 1.0
    return erfc(gap / sqrt(2 * variance)) if variance > 0 else 0.0
