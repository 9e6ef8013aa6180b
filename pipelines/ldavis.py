"""The hand-off to pyLDAvis."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from kb.database import KnowledgeBase
from kb.domains import find_domain
from kb.models import load_corpus, load_topics, topic_ids
from lifelong.errors import LifelongError
from lifelong.fitted import Fitted
from lifelong.knowledge.nearness import hellinger
from lifelong.layout import plane


def ldavis(kb: KnowledgeBase, domain: str) -> Any:
    """A domain as `pyLDAvis.PreparedData`, with the topic ids that the commands show."""
    with kb.read() as connection:
        domain_id = find_domain(connection, domain).id
        topics, ids = load_topics(connection, domain_id), topic_ids(connection, domain_id)
        corpus = load_corpus(connection, domain_id).onto(topics.vocabulary)
    return prepared(Fitted(corpus, topics), ids)


def prepared(fitted: Fitted, ids: Sequence[int]) -> Any:
    """`ids` number the topics' rows, from 1."""
    try:
        import pyLDAvis
    except ImportError:
        raise LifelongError("pyLDAvis needs an extra: pip install '.[ldavis]'") from None

    corpus = fitted.corpus
    data = pyLDAvis.prepare(
        fitted.topics.topic_word.astype(np.float64),
        fitted.doc_topic,
        corpus.lengths,
        corpus.vocabulary,
        corpus.word_counts,
        mds=lambda topic_word: plane(hellinger(*[np.asarray(topic_word)] * 2)),
        n_jobs=1,
        sort_topics=False,
    )
    renumbered = dict(enumerate(ids, 1))
    categories = {f"Topic{row}": f"Topic{topic_id}" for row, topic_id in renumbered.items()}
    # The page finds topic n at place n, so a retired id keeps a blank place.
    places = data.topic_coordinates.assign(topics=ids).set_axis(ids).reindex(range(1, max(ids) + 1))
    blank = {"x": 0.0, "y": 0.0, "cluster": 1, "Freq": 0.0}
    return data._replace(
        topic_coordinates=places.fillna(blank).assign(
            topics=[place if place in ids else "" for place in places.index]
        ),
        topic_info=data.topic_info.replace({"Category": categories}),
        token_table=data.token_table.assign(Topic=data.token_table["Topic"].map(renumbered)),
        topic_order=sorted(ids),
    )
