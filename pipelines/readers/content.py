"""A source's bytes, and its text."""

import codecs
import gzip
import io
import sys
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from functools import partial
from itertools import filterfalse
from pathlib import Path
from typing import IO, cast

from lifelong.errors import LifelongError
from pipelines.readers import limits
from pipelines.readers.paths import STDIN

_GZIP = b"\x1f\x8b"
_CHUNK = 1 << 22
_NOT_TEXT = bytes([*range(9), *range(14, 26)])
_SNIFFED, _SAMPLED = 4096, 1 << 20
_BROKEN = (
    "has broken bytes: it is not valid UTF-8, GB18030, Big5 or UTF-16; "
    "name its encoding, as in --encoding utf-8, to read it with the damage counted"
)


@dataclass(frozen=True)
class Text:
    """Decoded as it is read, without the byte-order mark, and with every line ending in \\n."""

    stream: IO[str]
    notes: tuple[str, ...] = ()

    def rewound(self) -> IO[str]:
        self.stream.seek(0)
        return self.stream


@contextmanager
def opened(source: str | Path) -> Iterator[IO[bytes]]:
    """A stream that can be rewound, unpacked if it is gzip. Only a pipe is held in memory."""
    piped = str(source) == STDIN
    with nullcontext(sys.stdin.buffer) if piped else Path(source).open("rb") as file:
        stream = file if not piped and Path(source).is_file() else _drained(file)
        size = stream.seek(0, io.SEEK_END)
        if size > limits.FILE_BYTES:
            limit = limits.FILE_BYTES >> 30
            raise LifelongError(f"is larger than the limit of {limit} GiB; split it")
        if start_of(stream).startswith(_GZIP):
            stream = _unpacked(stream, size)
        if not start_of(stream):
            raise LifelongError("is empty")
        try:
            yield stream
        except UnicodeDecodeError:  # past the part that the encoding was judged on
            raise LifelongError(_BROKEN) from None


def start_of(stream: IO[bytes]) -> bytes:
    """The first few thousand bytes. The stream is left rewound."""
    stream.seek(0)
    start = stream.read(_SNIFFED)
    stream.seek(0)
    return start


def as_text(stream: IO[bytes], encoding: str | None) -> Text:
    if encoding:
        return _as_told(stream, encoding)
    from charset_normalizer import from_bytes

    sample = _sample(stream)
    match = from_bytes(
        sample,
        steps=4,
        chunk_size=4096,
        threshold=2.0,  # real reviews look messier than the default allows
        cp_isolation=_candidates(sample[:_SAMPLED]),
        preemptive_behaviour=False,
    ).best()
    if match is None or _is_binary(str(match)[:_SNIFFED].encode(errors="replace")):
        raise LifelongError(_why_not_text(sample))
    notes = () if match.encoding == "utf_8" else (f"read as {match.encoding}",)
    return Text(_decoded(stream, match.encoding, "strict"), notes)


def read_text(path: Path, encoding: str | None = None) -> str:
    """A small file whole, with its name in any refusal."""
    try:
        with opened(path) as stream:
            return as_text(stream, encoding).rewound().read()
    except OSError as error:
        raise LifelongError(f"{path}: {error.strerror}") from None
    except LifelongError as error:
        raise LifelongError(f"{path}: {error}") from None


def _decoded(stream: IO[bytes], encoding: str, errors: str) -> IO[str]:
    utf_8 = codecs.lookup(encoding).name == "utf-8"
    return io.TextIOWrapper(
        cast(io.BufferedReader, stream), "utf-8-sig" if utf_8 else encoding, errors
    )


def _sample(stream: IO[bytes]) -> bytes:
    """All of an ordinary file. Of a large one, the start and the next lines that are not ASCII."""
    sample = bytearray(stream.read(_CHUNK) + stream.readline())
    if b"\0" in sample[:_SNIFFED]:  # UTF-16, whose line end has a second byte
        return bytes(sample + stream.read(len(sample) % 2))
    for line in filterfalse(bytes.isascii, stream):
        sample += line
        if len(sample) > 2 * _CHUNK:
            break
    return bytes(sample)


def _as_told(stream: IO[bytes], encoding: str) -> Text:
    def characters(errors: str) -> int:
        stream.seek(0)
        chunks = iter(partial(stream.read, _CHUNK), b"")
        return sum(map(len, codecs.iterdecode(chunks, encoding, errors)))

    try:
        sound = characters("ignore")
        broken = characters("replace") - sound
    except UnicodeError as error:
        raise LifelongError(f"cannot be read as {encoding}: {error}") from None
    if broken > max(sound // 4, 16):
        raise LifelongError(f"is not {encoding}: its bytes break in {broken:,} places")
    note = f"dropped bytes that are not {encoding} in {broken:,} place{'s' * (broken > 1)}"
    return Text(_decoded(stream, encoding, "replace"), (note,) if broken else ())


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
    return "is a binary file, not a review export" if _is_binary(data[:_SNIFFED]) else _BROKEN


def _is_binary(start: bytes) -> bool:
    control_codes = len(start) - len(start.translate(None, _NOT_TEXT))
    return control_codes > len(start) // 25 + 1


def _unpacked(packed: IO[bytes], size: int) -> IO[bytes]:
    stream = gzip.GzipFile(fileobj=packed, mode="rb")
    try:
        limits.check_expanded(stream.seek(limits.expanded_limit(size) + 1), size)
    except (EOFError, gzip.BadGzipFile, zlib.error) as error:
        raise LifelongError(f"is a damaged gzip file: {error}") from None
    return cast(IO[bytes], stream)


def _drained(pipe: IO[bytes]) -> IO[bytes]:
    """To its end, or to just past the limit."""
    data = io.BytesIO()
    while data.tell() <= limits.FILE_BYTES and (chunk := pipe.read(_CHUNK)):
        data.write(chunk)
    return data
