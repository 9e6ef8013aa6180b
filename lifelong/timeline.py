"""Mentions over time, in periods long enough that each share rests on enough reviews."""

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import date

from lifelong.findings import MIN_REVIEWS

_MIN_PERIODS, _MAX_PERIODS = 3, 30
_COVERED = 0.9
_PERIOD_STARTS: dict[str, Callable[[date], date]] = {
    "day": lambda day: day,
    "week": lambda day: date.fromordinal(day.toordinal() - day.weekday()),
    "month": lambda day: day.replace(day=1),
    "quarter": lambda day: date(day.year, day.month - (day.month - 1) % 3, 1),
    "year": lambda day: date(day.year, 1, 1),
}


@dataclass(frozen=True)
class Timeline:
    period: str
    starts: list[str]
    """The first day of each period that has enough reviews."""
    reviews: list[int]
    mentions: dict[int, list[int]]
    """Topic id -> the reviews that mention it in each period."""


def timeline(
    reviews: Mapping[date, int], mentions: Mapping[int, Mapping[date, int]]
) -> Timeline | None:
    """From counts by day, in the shortest period that suits; None for too few dated reviews."""
    for period, start_of in _PERIOD_STARTS.items():
        totals = _by_period(reviews, start_of)
        starts = sorted(start for start, count in totals.items() if count >= MIN_REVIEWS)
        counts = [totals[start] for start in starts]
        if _MIN_PERIODS <= len(starts) <= _MAX_PERIODS and sum(counts) >= _COVERED * totals.total():
            topics = {topic: _by_period(days, start_of) for topic, days in mentions.items()}
            series = {topic: [own[start] for start in starts] for topic, own in topics.items()}
            return Timeline(period, [start.isoformat() for start in starts], counts, series)
    return None


def _by_period(days: Mapping[date, int], start_of: Callable[[date], date]) -> Counter[date]:
    counts: Counter[date] = Counter()
    for day, count in days.items():
        counts[start_of(day)] += count
    return counts
