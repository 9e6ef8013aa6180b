"""Topics, tagged reviews, links and vectors as files for other tools."""

from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import Any

from sqlalchemy import Connection

from kb.database import KnowledgeBase
from kb.domains import StoredDomain, find_domain, stored_domains
from kb.models import load_corpus, load_topics, topic_ids
from kb.queries.links import read_links
from kb.queries.reviews import reviews_with_topics
from kb.queries.topics import read_topics
from kb.vectors import load_vectors
from lifelong.arrays import Floats
from lifelong.corpus import Corpus
from lifelong.errors import LifelongError
from pipelines.outputs import file_name, writing
from pipelines.records import as_data, write_csv

_LTM_TOP_WORDS = 20


def export(kb: KnowledgeBase, *domains: str, out: str | Path, format: str = "csv") -> list[Path]:
    """Write the named domains, or all, under the folder `out`. Returns the files written.

    `format` is `csv` (topics, reviews and links, for a spreadsheet), `ltm` (the files of Chen and
    Liu's tool) or `word2vec` (one file of vectors).
    """
    writers = {"csv": _write_tables, "ltm": _write_ltm}
    if format not in (*writers, "word2vec"):
        raise LifelongError(f"no format is named {format!r}; choose csv, ltm or word2vec")
    with kb.read() as connection:
        named = [find_domain(connection, name) for name in dict.fromkeys(domains)]
        if format == "word2vec":
            return [_write_vectors(connection, named, Path(out) / "vectors.txt")]
        return [
            path
            for domain in named or stored_domains(connection).values()
            for path in writers[format](connection, domain, Path(out) / file_name(domain.name))
        ]


def _write_tables(connection: Connection, domain: StoredDomain, folder: Path) -> Iterator[Path]:
    topics = as_data(read_topics(connection, domain.id))
    for topic in topics:
        del topic["weights"]
    yield _write_table(folder / "topics.csv", topics[0], (topic.values() for topic in topics))

    labels = {topic["id"]: topic["label"] for topic in topics}
    reviews = (
        (
            review.review,
            review.id,
            review.rating,
            review.date and review.date.isoformat(" "),  # with a T, Excel sees no date
            review.product,
            main := next(iter(review.topics), None),
            labels.get(main),
            main and round(review.topics[main], 4),
            " ".join(map(str, review.topics)),
            review.text,
        )
        for review in reviews_with_topics(connection, domain.id)
    )
    headings = "review id rating date product topic label weight mentions text"
    yield _write_table(folder / "reviews.csv", headings.split(), reviews)

    links = (
        (link.kind, *link.words, accepted, link.curated, link.support, link.supporters)
        for accepted in (True, False)
        for link in read_links(connection, domain.id, accepted=accepted)
    )
    headings = "kind word_a word_b accepted curated support supporters"
    yield _write_table(folder / "links.csv", headings.split(), links)


def _write_table(path: Path, headings: Iterable[str], rows: Iterable[Iterable[Any]]) -> Path:
    with writing(path, "utf-8-sig") as stream:  # without the mark, Excel garbles Chinese
        write_csv(stream, list(headings), rows)
    return path


def _write_ltm(connection: Connection, domain: StoredDomain, folder: Path) -> Iterator[Path]:
    from lifelong.fitted import Fitted

    topics = load_topics(connection, domain.id)
    corpus = load_corpus(connection, domain.id).onto(topics.vocabulary)

    def by_part(lines: Callable[[Fitted], Iterable[str]]) -> Iterator[str]:
        return chain.from_iterable(lines(Fitted(part, topics)) for part in corpus.parts())

    def assigned(part: Fitted) -> Iterator[str]:
        tokens = map("{}:{}".format, part.corpus.words.data, part.token_topics().data)
        return _by_document(tokens, part.corpus)

    top_words = zip(*topics.top_words(_LTM_TOP_WORDS), strict=True)
    parameters = {
        **domain.settings,
        "topics": len(topics),
        "topic_ids": " ".join(map(str, topic_ids(connection, domain.id))),
        "documents": len(corpus),
        "words": len(topics.vocabulary),
    }
    files: dict[str, Iterable[str]] = {
        "vocab": (f"{i}:{word}" for i, word in enumerate(topics.vocabulary)),
        "docs": _by_document(map(str, corpus.words.data), corpus),
        "twdist": _numbers(topics.topic_word, "%.9g"),
        "dtopicdist": by_part(lambda part: _numbers(part.doc_topic, "%.6g")),
        "twords": map("\t".join, [[f"Topic {row}" for row in range(len(topics))], *top_words]),
        "tassign": by_part(assigned),
        "param": (f"{key}={value}" for key, value in parameters.items() if value is not None),
    }
    for suffix, lines in files.items():
        yield _write_lines(folder / f"{folder.name}.{suffix}", lines)


def _by_document(tokens: Iterator[str], corpus: Corpus) -> Iterator[str]:
    return (" ".join(islice(tokens, length)) for length in corpus.lengths.data)


def _write_vectors(connection: Connection, domains: list[StoredDomain], path: Path) -> Path:
    words = {w: None for each in domains for w in load_topics(connection, each.id).vocabulary}
    vectors = load_vectors(connection, list(words) if domains else None)
    if vectors is None:
        raise LifelongError("there are no word vectors yet; `lifelong kb vectors` trains them")
    lines = (
        f"{'_'.join(word.split())} {numbers}"
        for word, numbers in zip(vectors.words, _numbers(vectors.matrix, "%.7g"), strict=True)
    )
    return _write_lines(path, chain(["{} {}".format(*vectors.matrix.shape)], lines))


def _numbers(matrix: Floats, form: str) -> Iterator[str]:
    line = " ".join([form] * matrix.shape[1])
    return (line % tuple(row.tolist()) for row in matrix)


def _write_lines(path: Path, lines: Iterable[str]) -> Path:
    with writing(path) as stream:
        stream.writelines(f"{line}\n" for line in lines)
    return path
