"""Telling an export's new reviews from those that a domain already has."""

from collections.abc import Collection

from lifelong.text.wording import parts
from pipelines.readers.keys import NO_KEY, Twins, is_placed, runs
from pipelines.readers.records import Export, Sifted


def sift(export: Export, known_keys: Collection[bytes]) -> Sifted:
    """`known_keys` is a set of all the domain's keys."""
    reviews, keys = export.reviews, list(export.reviews.keys)
    twins = _known_twins(keys, known_keys)
    seen, fresh = {NO_KEY}, bytearray(len(keys))
    longest: dict[bytes, str] = {}
    for row, (own, text) in enumerate(zip(keys, reviews.texts, strict=True)):
        key = twins.get(own, own)
        if key not in seen and key not in known_keys:
            seen.add(key)
            fresh[row] = True
        elif parts(text)[1] and len(text) > len(longest.get(key, "")):
            longest[key] = text
    added, empty = reviews.only(fresh).lengthened(longest), keys.count(NO_KEY)
    followed_up = {key: text for key, text in longest.items() if key in known_keys}
    return Sifted(added, len(keys) - len(added) - empty, empty, followed_up)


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
