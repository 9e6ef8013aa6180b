"""Telling an export's new reviews from those that a domain already has."""

from collections.abc import Collection

from pipelines.readers.keys import NO_KEY, Twins, is_placed, runs
from pipelines.readers.records import Export, Review, Sifted


def sift(export: Export, known_keys: Collection[bytes]) -> Sifted:
    """`known_keys` is a set of all the domain's keys."""
    keys = [review.key for review in export.reviews]
    twins = _known_twins(keys, known_keys)
    added: dict[bytes, Review] = {}
    followed_up = []
    for review in export.reviews:
        key = twins.get(review.key, review.key)
        if key in known_keys:
            if review.followed_up:
                followed_up.append(review._replace(key=key))
        elif key != NO_KEY:
            first = added.setdefault(key, review)
            if review.followed_up and len(review.text) > len(first.text):
                added[key] = first._replace(text=review.text, followed_up=True)
    empty = keys.count(NO_KEY)
    return Sifted(list(added.values()), len(keys) - len(added) - empty, empty, followed_up)


def _known_twins(keys: list[bytes], known: Collection[bytes]) -> dict[bytes, bytes]:
    """Placed key -> its stored twin, for short reviews whose neighbours differ between exports."""
    unknown = {key for key in keys if is_placed(key) and key not in known} if known else set()
    if not unknown:
        return {}
    twins = Twins(sorted(filter(is_placed, known)))
    twins.release(set(filter(is_placed, keys)))
    found = {}
    for before, rows, after in runs(keys):
        around = [keys[row] for row in (before, after) if row is not None]
        among_repeats = bool(around) and all(key in known for key in around)
        for key in map(keys.__getitem__, rows):
            if key in unknown:
                unknown.remove(key)
                found[key] = twins.claim(key, among_repeats=among_repeats) or key
    return found
