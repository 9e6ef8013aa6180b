"""Follow-ups that an export puts on rows of their own."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import chain, pairwise

from lifelong.text.wording import FOLLOW_UP, parts
from pipelines.readers import limits
from pipelines.readers.keys import Records, is_real_id, review_keys
from pipelines.spool import Spool


def keys_and_texts(records: Records) -> tuple[list[bytes], Spool[str]]:
    """Each such row becomes a repeat of its review, with the longer text."""
    follow_ups = {row: text for row, text in enumerate(records.texts) if FOLLOW_UP.match(text)}
    owners = dict(_owners(records, follow_ups)) if follow_ups else {}
    if not owners:
        return review_keys(records), records.texts

    def texts_with(changes: Mapping[int, str]) -> Spool[str]:
        return Spool(changes.get(row, text) for row, text in enumerate(records.texts))

    keys = review_keys(replace(records, texts=texts_with(dict.fromkeys(owners, ""))))
    so_far, joined = dict(owners.values()), {}
    for row, (owner, _) in sorted(owners.items()):
        if follow_ups[row] not in so_far[owner]:
            so_far[owner] += f"\n{follow_ups[row]}"
        limits.check_length(len(so_far[owner]), owner)
        keys[row], joined[row] = keys[owner], so_far[owner]
    return keys, texts_with(joined)


def _owners(
    records: Records, follow_ups: Mapping[int, str]
) -> Iterator[tuple[int, tuple[int, str]]]:
    """A follow-up's row, with the row and text of the one review that has its buyer, then its id.

    Position alone is no proof: a sorted or thinned export would give the words to a stranger.
    """
    for marks in (records.buyers, records.ids):
        neighbours = enumerate(pairwise(chain([marks[-1]], marks)))
        wanted = {
            row: mark
            for row, (above, mark) in neighbours
            if row in follow_ups
            and mark
            and (mark == above or (marks is records.ids and is_real_id(mark)))
        }
        reviews: dict[str | None, dict[str, tuple[int, str]]] = {m: {} for m in wanted.values()}
        for row, (mark, text) in enumerate(zip(marks, records.texts, strict=True)):
            if mark in reviews and text and row not in follow_ups and len(reviews[mark]) < 2:
                reviews[mark].setdefault(parts(text)[0], (row, text))
        for row, mark in wanted.items():
            if len(reviews[mark]) == 1:
                yield row, next(iter(reviews[mark].values()))
