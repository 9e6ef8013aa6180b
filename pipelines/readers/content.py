"""A source's bytes, and its text."""

import codecs
import gzip
import io
import sys
import zlib
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from lifelong.errors import LifelongError
from pipelines.readers import limits
from pipelines.readers.paths import STDIN

_GZIP = b"\x1f\x8b"
_CHUNK = 1 << 24
_NOT_TEXT = bytes([*range(9), *range(14, 26)])
_SNIFFED, _SAMPLED = 4096, 1 << 20


@dataclass(frozen=True)
class Text:
    """Bytes that are decoded as they are read, since a whole export as one string is large."""

    data: bytes
    encoding: str
    notes: tuple[str, ...] = ()

    def open(self) -> IO[str]:
        """A stream without the byte-order mark, in which every line ends in \\n."""
        utf_8 = codecs.lookup(self.encoding).name == "utf-8"
        encoding = "utf-8-sig" if utf_8 else self.encoding
        return io.TextIOWrapper(io.BytesIO(self.data), encoding, errors="replace")


def read_bytes(source: str | Path) -> bytes:
    """The whole source, unpacked if it is gzip."""
    if str(source) == STDIN:
        data = _at_most(sys.stdin.buffer, limits.FILE_BYTES)
    else:
        _check_size(Path(source).stat().st_size)
        with Path(source).open("rb") as file:
            data = _at_most(file, limits.FILE_BYTES)
    _check_size(len(data))
    if data.startswith(_GZIP):
        data = _unpacked(data)
    if not data:
        raise LifelongError("is empty")
    return data


def as_text(data: bytes, encoding: str | None) -> Text:
    if encoding:
        return _as_told(data, encoding)
    from charset_normalizer import from_bytes

    match = from_bytes(
        data,
        steps=4,
        chunk_size=4096,
        threshold=2.0,  # real reviews look messier than the default allows
        cp_isolation=_candidates(data[:_SAMPLED]),
        preemptive_behaviour=False,
    ).best()
    if match is None:
        raise LifelongError(_why_not_text(data))
    usual = match.encoding == "utf_8"
    text = Text(data, match.encoding, () if usual else (f"read as {match.encoding}",))
    if _is_binary(text.open().read(_SNIFFED).encode(errors="replace")):
        raise LifelongError(_why_not_text(data))
    return text


def read_text(path: Path, encoding: str | None = None) -> str:
    """A small file whole, with its name in any refusal."""
    try:
        return as_text(read_bytes(path), encoding).open().read()
    except OSError as error:
        raise LifelongError(f"{path}: {error.strerror}") from None
    except LifelongError as error:
        raise LifelongError(f"{path}: {error}") from None


def _as_told(data: bytes, encoding: str) -> Text:
    try:
        sound = len(data.decode(encoding, "ignore"))
        broken = len(data.decode(encoding, "replace")) - sound
    except UnicodeError as error:
        raise LifelongError(f"cannot be read as {encoding}: {error}") from None
    if broken > max(sound // 4, 16):
        raise LifelongError(f"is not {encoding}: its bytes break in {broken:,} places")
    note = f"dropped bytes that are not {encoding} in {broken:,} place{'s' * (broken > 1)}"
    return Text(data, encoding, (note,) if broken else ())


def _candidates(start: bytes) -> list[str]:
    """Damaged UTF-8 is often valid in another encoding, as gibberish, so none is offered for it."""
    text = start.decode(errors="replace")
    broken = text.count("\ufffd") - start.count("\ufffd".encode())
    sound = len(text) - len(text.encode("ascii", "ignore")) - broken
    encodings = ["utf_8", "utf_16"]
    if b"\n\0" in start or b"\r\0" in start:
        encodings.append("utf_16_le")
    if sound <= 2 * broken:
        encodings += ["gb18030", "cp950", "cp932"]
    return encodings if sound else [*encodings, "cp1252"]


def _why_not_text(data: bytes) -> str:
    if _is_binary(data[:_SNIFFED]):
        return "is a binary file, not a review export"
    return (
        "has broken bytes: it is not valid UTF-8, GB18030, Big5 or UTF-16; "
        "name its encoding, as in --encoding utf-8, to read it with the damage counted"
    )


def _is_binary(start: bytes) -> bool:
    control_codes = len(start) - len(start.translate(None, _NOT_TEXT))
    return control_codes > len(start) // 25 + 1


def _unpacked(packed: bytes) -> bytes:
    try:
        with gzip.open(io.BytesIO(packed)) as stream:
            data = _at_most(stream, limits.expanded_limit(len(packed)))
    except (EOFError, gzip.BadGzipFile, zlib.error) as error:
        raise LifelongError(f"is a damaged gzip file: {error}") from None
    limits.check_expanded(len(data), len(packed))
    return data


def _at_most(stream: IO[bytes] | gzip.GzipFile, limit: int) -> bytes:
    """The stream to its end, or to just past the limit."""
    data = io.BytesIO()
    while data.tell() <= limit and (chunk := stream.read(_CHUNK)):
        data.write(chunk)
    return data.getvalue()


def _check_size(size: int) -> None:
    if size > limits.FILE_BYTES:
        raise LifelongError(f"is larger than the limit of {limits.FILE_BYTES >> 30} GiB; split it")
