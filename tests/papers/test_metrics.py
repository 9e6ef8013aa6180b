import runpy
from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from gensim.corpora import Dictionary
from gensim.models import CoherenceModel
from gensim.topic_coherence import direct_confirmation_measure
from sklearn.metrics import normalized_mutual_info_score

from lifelong.corpus import Corpus
from lifelong.learners.learn import learn
from lifelong.learners.task import Task
from lifelong.metrics import agreement, coherence, perplexity, quality, splits
from lifelong.settings import Settings
from lifelong.topics import Topics


@pytest.fixture
def corpus(planted):
    return planted(0, length=4)


@pytest.fixture
def top_words(subjects):
    return [subjects[0], subjects[1][:7] + subjects[2][:8], subjects[3][::-1]]


def by_gensim(top_words, corpus, measure, **options):
    texts = [corpus.document(row) for row in range(len(corpus))]
    model = CoherenceModel(
        topics=top_words, texts=texts, dictionary=Dictionary(texts), coherence=measure, **options
    )
    return model.get_coherence()


def test_umass_is_gensims_with_the_papers_smoothing(top_words, corpus, monkeypatch):
    monkeypatch.setattr(direct_confirmation_measure, "EPSILON", 1 / len(corpus))
    mean = by_gensim(top_words, corpus, "u_mass", topn=15)
    assert coherence.umass(top_words, corpus) == pytest.approx(105 * mean)


def test_npmi_is_gensims(top_words, corpus):
    expected = by_gensim(top_words, corpus, "c_npmi", topn=10, window_size=99, processes=1)
    assert coherence.npmi(top_words, corpus) == pytest.approx(expected)


@pytest.mark.parametrize("documents", [[], [[]], [["a0", "a1"]], [["other"]] * 50])
def test_unseen_words_leave_coherence_finite(top_words, documents):
    corpus = Corpus.of(documents)
    assert np.isfinite(coherence.umass(top_words, corpus))
    assert -1 <= coherence.npmi(top_words, corpus) <= 0.01


def test_words_that_always_go_together_have_the_highest_npmi():
    assert coherence.npmi([["a", "b"]], Corpus.of([["a", "b"]] * 3)) == 1
    assert coherence.npmi([["a", "b"]], Corpus.of([["a", "b"], ["c"]])) == pytest.approx(1)


def test_diversity_counts_distinct_top_ten_words(subjects):
    assert coherence.diversity([subjects[0], subjects[0][5:], subjects[1]]) == 25 / 30


def test_perplexity_is_near_the_exact_posteriors():
    random = np.random.default_rng(0)
    topics = Topics.from_counts(tuple("abcdefgh"), random.gamma(0.5, size=(8, 3)))
    prior = perplexity.CONCENTRATION * topics.shares

    def evidence(words):
        """P(words), summed over every assignment of topics."""
        total = 0
        for assignment in product(range(3), repeat=len(words)):
            counts, chance = np.zeros(3), 1.0
            for word, topic in zip(words, assignment, strict=True):
                chance *= (counts + prior)[topic] / (counts + prior).sum()
                chance *= topics.topic_word[topic, word]
                counts[topic] += 1
            total += chance
        return total

    for length, tolerance in [(2, 1e-5), (6, 0.01)]:
        documents = random.integers(8, size=(20, length)).tolist()
        logs = [
            np.log(evidence([*d[::2], w]) / evidence(d[::2])) for d in documents for w in d[1::2]
        ]
        unseen = Corpus.of(["unknown", *("abcdefgh"[w] for w in d)] for d in documents)
        exact = np.exp(-np.mean(logs))
        assert perplexity.perplexity(topics, unseen) == pytest.approx(exact, rel=tolerance)


def test_perplexity_does_not_depend_on_its_blocks(corpus, planted, monkeypatch):
    topics = learn(Task(corpus, Settings("lda", 4, 100))).topics
    whole = perplexity.perplexity(topics, planted(1))
    monkeypatch.setattr(perplexity, "_BLOCK_CELLS", 100)
    assert perplexity.perplexity(topics, planted(1)) == pytest.approx(whole)
    assert 15 < whole < 30  # a subject has 15 words, and all have 60


def test_flat_topics_score_as_word_frequency(corpus):
    flat = Topics.from_counts(corpus.vocabulary, np.ones((60, 4)))
    score = quality.on_unseen_text(flat, corpus)
    assert score.perplexity == pytest.approx(60)
    assert score.gain == pytest.approx(0, abs=1e-4)
    assert quality.on_unseen_text(flat, Corpus.of([["a0", "unknown"]])) == quality.HeldOut()


def test_the_measures_agree_with_the_benchmarks_scorer(shared, tmp_path):
    scorer = runpy.run_path(shared / "tools" / "score_topics.py")
    train, held_out = (shared / "bench" / "en" / part / "Mouse" for part in ("large", "heldout"))

    def read(folder):
        words, lines = (
            scorer["read_vocab"](folder),
            (folder / "Mouse.docs").read_text().splitlines(),
        )
        return Corpus.of([words[int(w)] for w in line.split()] for line in lines).onto(words)

    topics = learn(Task(read(train), Settings("lda", 15))).topics
    (model := tmp_path / "Mouse").mkdir()
    np.savetxt(model / "Mouse.twdist", topics.topic_word)
    (model / "Mouse.vocab").write_text((train / "Mouse.vocab").read_text())
    expected, own = (
        scorer["score"](model, train, held_out),
        quality.on_own_text(topics, read(train)),
    )
    assert (own.umass, own.diversity) == pytest.approx((expected["umass"], expected["diversity"]))
    gain = quality.on_unseen_text(topics, read(held_out)).gain
    assert gain == pytest.approx(expected["gain"], rel=0.1)


@pytest.mark.parametrize(("clusters", "labels"), [(1, 1), (1, 3), (4, 3), (9, 2)])
def test_nmi_is_scikit_learns(clusters, labels):
    random = np.random.default_rng(0)
    found, given = random.integers(clusters, size=60) - 1, random.integers(labels, size=60)
    expected = normalized_mutual_info_score(given, found)
    assert agreement.nmi(found, list(map(str, given))) == pytest.approx(expected)


def test_purity_counts_rows_without_words_as_one_cluster():
    weights = np.array([[1, 0], [1, 0], [0.6, 0.4], [0, 1], [0, 0]])
    assert agreement.purity(agreement.leading_topics(weights), list("xxyyz")) == 4 / 5


def test_the_svm_is_scored_on_rows_that_it_has_not_seen():
    labels = list("xyz") * 20
    assert agreement.svm_accuracy(np.eye(3)[np.arange(60) % 3], labels) == 1
    assert agreement.svm_accuracy(np.eye(60), labels) < 0.5
    assert agreement.svm_accuracy(np.eye(2), ["x", "y"]) == 0


def test_a_review_and_its_copies_fall_on_one_side_of_a_split(planted):
    corpus = replace(planted(0, 2000), reviews=np.arange(2000, dtype=np.int32) // 2)
    training, held_out = splits.split(corpus, 0.2)
    assert len(training) + len(held_out) == 2000
    assert 300 < len(held_out) < 500
    assert not set(training.reviews) & set(held_out.reviews)

    copy = corpus.onto(corpus.vocabulary[::-1]).keep_documents(corpus.reviews >= 500)
    assert set(splits.split(copy, 0.2)[1].reviews) == set(held_out.reviews) - set(range(500))
    assert set(splits.unseen(corpus, [copy]).reviews) == set(range(500))
    assert not len(splits.split(corpus, 0)[1])
