"""Corpora that come as word ids: Chen and Liu's `.docs` and `.vocab`, and UCI bags of words."""

from collections import defaultdict
from collections.abc import Iterator
from os import SEEK_END
from pathlib import Path

from lifelong.errors import LifelongError
from pipelines.readers import limits
from pipelines.readers.content import as_text, opened, read_text
from pipelines.readers.paths import extension


def read_documents(path: Path, encoding: str | None) -> list[str]:
    """Each document as its words with spaces between. A space within a word becomes `_`."""
    with opened(path) as stream:
        size = stream.seek(0, SEEK_END)
        stream.seek(0)
        lines = iter(as_text(stream, encoding).rewound().readlines())
    if extension(path) == ".docs":
        name = path.name.rpartition(".docs")[0] or path.stem
        vocabulary = _vocabulary(path.with_name(f"{name}.vocab"), encoding)
        documents = _sequences(lines, vocabulary)
    else:
        name = path.name.replace("docword.", "vocab.", 1).removesuffix(".gz")
        documents = _bags(lines, _vocabulary(path.with_name(name), encoding), size)
    for row, document in enumerate(documents):
        limits.check_length(len(document), row)
    return documents


def _vocabulary(path: Path, encoding: str | None) -> list[str]:
    packed = path.with_name(f"{path.name}.gz")
    text = read_text(packed if packed.exists() and not path.exists() else path, encoding)
    lines = text.replace("\0", "").rstrip("\n").split("\n")
    return [line.strip(" \t").replace(" ", "_") for line in lines]


def _sequences(lines: Iterator[str], vocabulary: list[str]) -> list[str]:
    words = {}
    for entry in filter(None, vocabulary):
        word_id, _, word = entry.partition(":")
        if not (word and word_id.isdigit()):
            raise LifelongError(f"its .vocab file has the line {entry[:40]!r}, not id:word")
        words[word_id] = word
    documents = []
    for number, line in enumerate(lines, 1):
        try:
            documents.append(" ".join([words[word_id] for word_id in line.split()]))
        except KeyError as error:
            word_id = error.args[0][:40]
            raise LifelongError(
                f"line {number:,} has {word_id!r}, which is no id in .vocab"
            ) from None
    return documents


def _bags(lines: Iterator[str], vocabulary: list[str], size: int) -> list[str]:
    """Three lines count the documents, words and entries. An entry is `document word count`."""
    counts: list[int] = []
    bags: defaultdict[int, list[str]] = defaultdict(list)
    entries = expanded = 0
    for number, line in enumerate(lines, 1):
        try:
            if len(counts) < 3:
                counts += map(int, line.split())
                continue
            if not line.strip():
                continue
            document, word_id, count = map(int, line.split())
        except ValueError:
            raise LifelongError(f"line {number:,} is not in the UCI bag-of-words layout") from None
        if not (1 <= document <= counts[0] and 1 <= word_id <= len(vocabulary) and count >= 0):
            raise LifelongError(f"line {number:,} has an id or a count that is out of range")
        word = vocabulary[word_id - 1] + " "
        limits.check_length(len(word) * count, document - 1)
        limits.check_expanded(expanded := expanded + len(word) * count, size)
        bags[document].append(word * count)
        entries += 1
    if len(counts) != 3 or entries != counts[2]:
        raise LifelongError(f"has {entries:,} entries, which is not what its third line says")
    if counts[0] > size:
        raise LifelongError(f"claims {counts[0]:,} documents, far more than it holds")
    return ["".join(bags.pop(document, ()))[:-1] for document in range(1, counts[0] + 1)]
