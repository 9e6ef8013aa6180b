from dataclasses import replace

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from lifelong.cooccurrence import Bags, pair_gain
from lifelong.corpus import Corpus
from lifelong.errors import LifelongError
from lifelong.knowledge.records import Knowledge, Link, WordVectors
from lifelong.knowledge.vectors import train_vectors
from lifelong.learners.inference import infer
from lifelong.learners.learn import learn
from lifelong.learners.sizing import most_topics
from lifelong.learners.task import Task
from lifelong.sampling.chain import Chain
from lifelong.settings import Settings
from tests.learning.planted import planted, sentences, subjects_of, taught_by

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")
FIVE = Settings(topics=5)


def gain(result):
    unseen = planted(3000, seed=99)
    return pair_gain(result.topics.given_words(unseen), Bags.of(unseen, 0).pairs())


def home(result, word):
    return result.topics.given_word[result.topics.vocabulary.index(word)].argmax()


def test_planted_topics_are_recovered_largest_first():
    result = learn(Task(planted(1000, seed=0, subjects="aaabbcde"), FIVE))
    found = subjects_of(result.topics)
    assert (found[:2], sorted(found)) == (["a", "b"], list("abcde"))


@settings(derandomize=True, deadline=None, max_examples=80)
@given(
    st.lists(st.lists(st.sampled_from(sentences(30, 0, length=1)), max_size=9), max_size=60),
    st.sampled_from([None, 2, 3, 17, "auto"]),
    st.booleans(),
)
def test_any_text_gives_distributions_or_a_refusal(documents, topics, taught):
    corpus = Corpus.of([word for (word,) in document] for document in documents)
    assume(len(corpus.words))
    knowledge = taught_by(corpus, other=planted(200, seed=1)) if taught else Knowledge()
    task = Task(corpus, Settings(topics=topics), knowledge)
    if most_topics(corpus) < (topics if isinstance(topics, int) else 2):
        with pytest.raises(LifelongError, match="too little text"):
            learn(task)
        return
    result = learn(task)
    assert (result.topics.topic_word > 0).all()
    np.testing.assert_allclose(result.topics.topic_word.sum(axis=1), 1, rtol=1e-4)
    np.testing.assert_allclose(
        infer(result.topics, corpus).sum(axis=1), corpus.lengths > 0, rtol=1e-4
    )


def test_documents_of_one_word_still_rank_words_by_count():
    corpus = Corpus.of([["common"]] * 50 + [["rare"]] * 3 + [["usual"]] * 20)
    assert learn(Task(corpus, Settings(topics=2))).topics.top_words(1)[0] == ["common"]


@pytest.mark.parametrize("sweeps", [1, 2, 7, 123])
def test_exactly_the_sweeps_asked_for_are_run(sweeps, monkeypatch):
    asked, run = [], Chain.run
    monkeypatch.setattr(
        Chain, "run", lambda self, n, report: (asked.append(n), run(self, n)) and report(n)
    )
    result = learn(Task(planted(100, seed=0), replace(FIVE, sweeps=sweeps)))
    assert sum(asked) == result.sweeps == sweeps


def test_the_seed_alone_decides_the_result():
    corpus = planted(60, seed=0)
    first, again, other = (
        learn(Task(corpus, Settings(topics=9, seed=seed))).topics.topic_word for seed in (1, 1, 2)
    )
    assert (first == again).all()
    assert (first != other).any()


def test_related_priors_help_a_small_domain_and_are_named():
    corpus = planted(40, seed=0, length=2)
    knowledge = taught_by(corpus, one=planted(800, seed=1), two=planted(800, seed=2))
    taught = learn(Task(corpus, FIVE, knowledge))
    assert gain(taught) > 1.2 * gain(learn(Task(corpus, FIVE)))
    assert set(taught.priors) == {match.prior_domain for match in taught.matches} == {"one", "two"}
    theirs = {prior.name: subjects_of(prior.topics) for prior in knowledge.priors}
    for match in taught.matches:
        assert (
            theirs[match.prior_domain][match.prior_topic] in subjects_of(taught.topics)[match.topic]
        )


def test_vectors_alone_help_a_small_domain():
    corpus, vectors = planted(40, seed=0, length=2), train_vectors([planted(3000, seed=1)])
    assert gain(learn(Task(corpus, FIVE, Knowledge(vectors=vectors)))) > 1.1 * gain(
        learn(Task(corpus, FIVE))
    )


def test_unrelated_knowledge_is_ignored():
    corpus, random, other = planted(300, seed=0), np.random.default_rng(0), planted(800, seed=1)
    knowledge = taught_by(
        corpus,
        foreign=planted(800, seed=2, subjects="vwxyz"),
        shuffled=replace(other, words=random.permutation(other.words)),
    )
    result = learn(Task(corpus, FIVE, knowledge))
    assert result.priors == result.links == result.matches == ()
    assert (result.topics.topic_word == learn(Task(corpus, FIVE)).topics.topic_word).all()


def test_unrelated_vectors_do_no_harm():
    corpus = planted(600, seed=0, words=60)
    matrix = np.random.default_rng(0).normal(size=(len(corpus.vocabulary), 200))
    noise = Knowledge(vectors=WordVectors(corpus.vocabulary, matrix.astype(np.float32)))
    assert gain(learn(Task(corpus, FIVE, noise))) > 0.99 * gain(learn(Task(corpus, FIVE)))


def test_no_transfer_uses_nothing_from_other_domains():
    corpus, other = planted(60, seed=0), planted(800, seed=1)
    knowledge = replace(taught_by(corpus, other=other), vectors=train_vectors([other]))
    result = learn(Task(corpus, replace(FIVE, transfer=False), knowledge))
    assert (result.topics.topic_word == learn(Task(corpus, FIVE)).topics.topic_word).all()


def test_copies_are_not_independent_support():
    own, other = (sentences(500, seed, words=30, length=7) for seed in range(2))
    corpus = Corpus.of(own)
    knowledge = taught_by(
        corpus,
        mine=Corpus.of(own[::-1]),
        part=Corpus.of(own[:150]).pruned(3),
        other=Corpus.of(other),
        twin=Corpus.of(other),
    )
    assert learn(Task(corpus, FIVE, knowledge)).priors in [("other",), ("twin",)]


@pytest.fixture(scope="module")
def moved_word():
    """Here a0 has moved to subject b, so the priors' links about it are wrong."""
    swap = {"a0": "b0", "b0": "a0"}
    corpus = Corpus.of([swap.get(word, word) for word in each] for each in sentences(1000, 0))
    knowledge = taught_by(corpus, one=planted(800, seed=1), two=planted(800, seed=2))
    return Task(corpus, FIVE, knowledge)


def test_links_are_mined_and_the_domains_own_text_can_reject_them(moved_word):
    result = learn(moved_word)
    links = {link.words: link for link in result.links}
    assert links["c0", "c1"] == Link("must", ("c0", "c1"), result.priors, home(result, "c0"), True)
    assert (links["a0", "b1"].kind, links["a0", "b1"].accepted) == ("cannot", False)
    assert home(result, "a0") == home(result, "b1")


def test_a_struck_out_link_is_not_mined(moved_word):
    curated = (Link("must", ("c0", "c1"), accepted=False),)
    result = learn(replace(moved_word, knowledge=replace(moved_word.knowledge, curated=curated)))
    assert {("c0", "c1"), ("c0", "c2")} & {link.words for link in result.links} == {("c0", "c2")}


@pytest.mark.parametrize("model", ["lifelong", "lda"])
def test_a_persons_links_outrank_the_text(model):
    curated = (Link("must", ("a0", "b9")), Link("cannot", ("c0", "c1")), Link("must", ("a0", "zz")))
    options = Settings(model, topics=5, sweeps=300, transfer=False)
    tops = learn(Task(planted(1000, seed=0), options, Knowledge(curated=curated))).topics.top_words(
        8
    )
    assert any({"a0", "b9"} <= set(top) for top in tops)
    assert not any({"c0", "c1"} <= set(top) for top in tops)


def grown(more, first=1000, options=FIVE):
    old = planted(first, seed=0)
    before = learn(Task(old, options)).topics
    return before, learn(Task(old.extended(more, first), options, Knowledge(), before, first))


def test_a_grown_domain_keeps_its_topics_without_sampling_again():
    before, after = grown(planted(200, seed=1, words=13))
    assert (after.sweeps, len(after.continues), len(after.topics)) == (0, 5, 5)
    for row, earlier in after.continues.items():
        assert subjects_of(after.topics)[row] == subjects_of(before)[earlier]
    assert home(after, "a12") == home(after, "a0")


def test_a_new_subject_gets_a_topic_of_its_own():
    _, after = grown(planted(150, seed=1, subjects="az"))
    (new,) = set(range(len(after.topics))) - after.continues.keys()
    assert (subjects_of(after.topics)[new], len(after.continues)) == ("z", 5)


def test_a_domain_that_outgrows_its_topics_gets_more():
    before, after = grown(planted(20, seed=1), first=25, options=Settings())
    assert len(before) < len(after.topics)


def test_a_topic_that_is_gone_is_not_continued():
    before = learn(Task(planted(1000, seed=0), FIVE)).topics
    after = learn(Task(planted(1000, seed=1, subjects="abcdz"), FIVE, previous=before))
    assert sorted(subjects_of(before)[row] for row in after.continues.values()) == list("abcd")


@pytest.mark.parametrize("subjects", ["abc", "abcdefgh"])
def test_auto_finds_the_number_of_planted_topics(subjects):
    result = learn(Task(planted(1500, seed=0, subjects=subjects), Settings(topics="auto")))
    assert len(result.topics) == len(subjects)
    assert result.trials[2] < result.trials[len(subjects)]


def test_unseen_documents_keep_their_rows():
    result = learn(Task(planted(500, seed=0), FIVE))
    weights = infer(result.topics, Corpus.of([["new"], ["b0", "new", "b3"], []]))
    assert weights.sum(axis=1) == pytest.approx([0, 1, 0])
    assert weights[1].argmax() == home(result, "b0")
