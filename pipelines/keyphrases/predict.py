"""Tagging a source or a stored domain with a keyphrase model."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from kb import keyphrases
from kb.database import KnowledgeBase
from kb.domains import find_domain
from lifelong.errors import LifelongError
from lifelong.learners.neural.extra import require_extra
from pipelines.config import Config
from pipelines.keyphrases.sources import Source, read_reviews, reading

if TYPE_CHECKING:
    from lifelong.keyphrases.tagger import Tagger


@dataclass(frozen=True)
class TaggedReview:
    row: int
    """The record's position in its source, or the review's in its domain, from 0."""
    id: str | None
    tags: list[str]
    """The first of `phrases`, and those after it that are likely enough to keep."""
    phrases: list[str]
    """Best first. There are none where the model knows nothing of the text."""
    scores: list[float]
    """For each of `phrases`, from 0 to 1."""
    text: str


def predict_keyphrases(
    kb: KnowledgeBase,
    source: Source,
    *,
    name: str | None = None,
    top: int = 5,
    device: str = "auto",
    config: Config | None = None,
    **options: Any,
) -> list[TaggedReview]:
    """Up to `top` phrases for each record of a path, a list of texts or a DataFrame, in order.

    Nothing is stored. `name` may be left out while there is one model. `options` say how to read
    the source.
    """
    reviews = read_reviews(source, reading(config, options))
    _, tagger = load_tagger(kb, name, device)
    return _tagged(tagger, [(review.id, review.text) for review in reviews], top)


def tag_domain(
    kb: KnowledgeBase, domain: str, *, name: str | None = None, top: int = 5, device: str = "auto"
) -> list[TaggedReview]:
    """Tag all of a domain's reviews, and store the `tags` in place of any earlier ones."""
    with kb.hold("keyphrases predict"):
        with kb.read() as connection:
            domain_id = find_domain(connection, domain).id
            reviews = keyphrases.reviews_to_tag(connection, domain_id)
        name, tagger = load_tagger(kb, name, device)
        tagged = _tagged(tagger, reviews, top)
        tags = (list(zip(review.tags, review.scores, strict=False)) for review in tagged)
        with kb.write() as connection:
            keyphrases.store_tags(connection, domain_id, name, tags)
    return tagged


def load_tagger(kb: KnowledgeBase, name: str | None, device: str) -> tuple[str, "Tagger"]:
    """A stored model with its name."""
    require_extra("keyphrases")
    with kb.read(missing_ok=True) as connection:
        name, description, weights = keyphrases.load_model(connection, name)

    from lifelong.keyphrases.packing import unpack
    from lifelong.learners.neural.runtime import choose_device

    return name, unpack(description, weights, choose_device(device))


def _tagged(
    tagger: "Tagger", reviews: Sequence[tuple[str | None, str]], top: int
) -> list[TaggedReview]:
    if top < 1:
        raise LifelongError("top must be at least 1")
    tagged = []
    for row, ranking in enumerate(tagger.rank([text for _, text in reviews])):
        (review_id, text), shown = reviews[row], ranking[:top]
        phrases, scores = [best.phrase for best in shown], [best.score for best in shown]
        tags = [tag.phrase for tag in tagger.tags(shown)]
        tagged.append(TaggedReview(row, review_id, tags, phrases, scores, text))
    return tagged
