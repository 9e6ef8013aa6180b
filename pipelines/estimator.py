"""The learner as a scikit-learn estimator, which needs no database."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, Literal, Self

import numpy as np

from lifelong.arrays import Floats
from lifelong.corpus import Corpus
from lifelong.errors import LifelongError
from lifelong.fitted import Fitted
from lifelong.knowledge.nearness import distances, signature
from lifelong.knowledge.records import Knowledge, PriorDomain
from lifelong.learners.inference import infer_reviews
from lifelong.learners.learn import draft, learn
from lifelong.learners.priors import choose_priors
from lifelong.learners.task import Task
from lifelong.settings import Settings
from lifelong.text.settings import TextSettings
from lifelong.text.tokenise import settled, tokenise
from pipelines.embeddings import with_embeddings
from pipelines.ldavis import prepared
from pipelines.readers import read_texts

try:
    from scipy import sparse
    from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin
    from sklearn.utils import check_random_state
    from sklearn.utils.validation import check_is_fitted, check_non_negative, validate_data
except ImportError:
    raise ImportError("TopicModel needs an extra: pip install '.[sklearn]'") from None


class TopicModel(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Topics of review texts, of lists of words, or of a matrix of word counts.

    Parameters
    ----------
    n_components : how many topics; by default 15, or fewer for little text.
    priors : other categories to learn from: name -> its reviews, in the same form as `X`.
    model, sweeps, language, unit : as the options of `lifelong ingest`.
    random_state : the seed.

    Attributes
    ----------
    components_ : (topics, words). Each row is a distribution over `vocabulary_`.
    vocabulary_ : the words, or for a matrix its column numbers as text.
    priors_ : the names of the prior categories that were drawn on, nearest first.
    """

    def __init__(
        self,
        n_components: int | Literal["auto"] | None = None,
        *,
        priors: Mapping[str, Any] | None = None,
        model: str = "lifelong",
        sweeps: int | None = None,
        language: str | None = None,
        unit: str = "sentence",
        random_state: int | np.random.RandomState | None = 0,
    ) -> None:
        self.n_components = n_components
        self.priors = priors
        self.model = model
        self.sweeps = sweeps
        self.language = language
        self.unit = unit
        self.random_state = random_state

    def fit(self, X: Any, y: object = None) -> Self:  # noqa: N803
        """Learn the topics of `X`. Bad input raises ValueError, as scikit-learn expects."""
        try:
            settings = Settings(self.model, self.n_components, self.sweeps, self._seed())
            self._text = TextSettings(self.language, self.unit)
            self._settings = settings
            whole, _ = self._corpus(X, fitting=True)
            if whole.embeddings is None:
                self._settings = settings = replace(settings, sentence_model="none")
            corpus = whole.pruned(self._text.min_count)
            result = learn(Task(corpus, settings, self._knowledge(corpus, settings)))
        except LifelongError as error:
            raise ValueError(str(error)) from None
        self._fitted = Fitted(corpus, result.topics)
        listed = whole if self._text.tokenised else corpus  # a matrix keeps its unused columns
        self.vocabulary_ = np.array(listed.vocabulary, object)
        self.components_ = np.zeros((len(result.topics), len(self.vocabulary_)))
        self.components_[:, listed.ids_of(result.topics.vocabulary)] = result.topics.topic_word
        self.n_components_ = self._n_features_out = len(result.topics)
        self.priors_ = list(result.priors)
        return self

    def transform(self, X: Any) -> Floats:  # noqa: N803
        """(rows, topics): each row's mixture, or the topics' overall shares if no word is known."""
        check_is_fitted(self)
        topics = self._fitted.topics
        weights = infer_reviews(topics, *self._corpus(X)).astype(np.float64)
        weights[~weights.any(axis=1)] = topics.shares
        mixtures: Floats = weights / weights.sum(axis=1, keepdims=True)
        return mixtures

    def top_words(self, count: int = 10) -> list[list[str]]:
        """Each topic's likeliest words, best first."""
        check_is_fitted(self)
        return self._fitted.topics.top_words(count)

    def ldavis(self) -> Any:
        """The topics as `pyLDAvis.PreparedData`, which numbers row 0 of `components_` as 1."""
        check_is_fitted(self)
        return prepared(self._fitted, range(1, self.n_components_ + 1))

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string = tags.input_tags.sparse = tags.input_tags.positive_only = True
        return tags

    def _seed(self) -> int:
        if isinstance(self.random_state, int):
            return self.random_state
        return int(check_random_state(self.random_state).randint(2**31 - 1))

    def _corpus(self, given: Any, fitting: bool = False, prior: bool = False) -> tuple[Corpus, int]:
        """The input as an unpruned corpus, and its number of rows."""
        if isinstance(given, str):
            raise ValueError("give a list of reviews, not one string")
        rows = given if hasattr(given, "shape") else list(given)
        if getattr(rows, "ndim", 1) == 1 and any(isinstance(row, str) for row in rows):
            texts = list(read_texts(rows, "").reviews.texts)
            text = settled(replace(self._text, tokenised=False), texts)
            self._text = text if fitting else self._text
            corpus = tokenise(texts, text)
            if not prior:
                corpus = with_embeddings(corpus, texts, text, self._settings)
            return corpus, len(texts)
        if fitting:
            self._text = replace(self._text, tokenised=True)
        if getattr(rows, "ndim", 1) == 1 and all(isinstance(w, str) for row in rows for w in row):
            return Corpus.of(rows), len(rows)
        counts = validate_data(self, rows, reset=fitting, accept_sparse="csr")
        check_non_negative(counts, "TopicModel")
        return _counted(sparse.csr_array(counts)), counts.shape[0]

    def _knowledge(self, corpus: Corpus, settings: Settings) -> Knowledge:
        corpora = {
            name: self._corpus(given, prior=True)[0].pruned(self._text.min_count)
            for name, given in (self.priors or {}).items()
        }
        if not corpora or not len(corpus.words):
            return Knowledge()
        apart = distances(signature(corpus), {name: signature(c) for name, c in corpora.items()})
        usual = replace(settings, topics=None)
        return Knowledge(
            tuple(
                PriorDomain(name, far, corpora[name], draft(corpora[name], usual))
                for name, far in choose_priors(settings, apart).items()
            )
        )


def _counted(counts: Any) -> Corpus:
    """A CSR matrix as a corpus whose words are its column numbers."""
    if (counts.data % 1).any():
        raise ValueError("TopicModel needs whole word counts, as CountVectorizer gives")
    repeats = counts.data.astype(np.int64)
    return Corpus(
        tuple(map(str, range(counts.shape[1]))),
        np.repeat(counts.indices, repeats).astype(np.int32),
        np.concatenate([[0], repeats.cumsum()])[counts.indptr],
        np.arange(counts.shape[0], dtype=np.int32),
    )
