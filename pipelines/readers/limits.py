"""Sizes past which input is refused. Each is well above real use."""

from lifelong.errors import LifelongError

REVIEW_CHARACTERS = 1_000_000
FILE_BYTES = 2 << 30
JSON_DEPTH = 64
JSON_FIELDS = 2_000
SHEET_CELLS = 100_000_000
_ALWAYS_EXPANDED, _EXPANSION = 256 << 20, 100


def expanded_limit(packed_bytes: int) -> int:
    return min(FILE_BYTES, max(_ALWAYS_EXPANDED, _EXPANSION * packed_bytes))


def check_expanded(expanded_bytes: int, packed_bytes: int) -> None:
    if expanded_bytes > (limit := expanded_limit(packed_bytes)):
        raise LifelongError(f"expands to over {limit >> 20:,} MiB, the limit for its size")


def check_length(characters: int, row: int) -> None:
    if characters > REVIEW_CHARACTERS:
        raise LifelongError(
            f"review {row + 1:,} is longer than the limit of {REVIEW_CHARACTERS:,} characters"
        )
