from dataclasses import replace

import numpy as np
import pytest

from lifelong.corpus import Corpus
from lifelong.knowledge.prior_topics import PriorTopics
from lifelong.knowledge.records import Knowledge, Link, PriorDomain, WordVectors
from lifelong.learners.learn import learn
from lifelong.learners.restart import starting_assignments
from lifelong.learners.stages import Stages

TRANSFERRING = ["ltm", "hd-ltm", "hw-ltm", "amc"]
MODELS = ["lda", *TRANSFERRING]


def found_subjects(result):
    return sorted("".join(sorted({word[0] for word in row})) for row in result.topics.top_words(8))


def used(result, kind):
    return {link.words for link in result.links if link.kind == kind and link.accepted}


@pytest.mark.parametrize("model", MODELS)
def test_planted_subjects_are_found_and_a_seed_repeats_itself(task, model):
    result = learn(task(model, sweeps=500))
    assert found_subjects(result) == ["a", "b", "c", "d"]
    assert np.array_equal(
        result.topics.topic_word, learn(task(model, sweeps=500)).topics.topic_word
    )


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize("sweeps", [1, 2, 7, 333])
def test_exactly_the_asked_sweeps_run(task, model, sweeps, monkeypatch):
    batches, shares, report = [], [], Stages.report
    monkeypatch.setattr(Stages, "report", lambda self, n: (batches.append(n), report(self, n)))
    result = learn(task(model, sweeps=sweeps), shares.append)
    assert sum(batches) == result.sweeps == sweeps
    assert shares == sorted(shares)
    assert shares[-1] == 1
    assert np.allclose(result.topics.topic_word.sum(axis=1), 1)


@pytest.mark.parametrize(("model", "sweeps"), [("lda", 2000), ("ltm", 4000), ("amc", 10_000)])
def test_the_default_schedule_is_the_papers(task, model, sweeps):
    assert learn(task(model, sweeps=None)).sweeps == sweeps


@pytest.mark.parametrize("model", TRANSFERRING)
def test_without_priors_each_model_is_lda(task, model):
    alone = learn(task(model, knowledge=Knowledge()))
    assert np.array_equal(alone.topics.topic_word, learn(task("lda")).topics.topic_word)
    assert alone.priors == alone.links == alone.matches == ()


@pytest.mark.parametrize("model", TRANSFERRING)
def test_priors_that_share_no_word_teach_nothing(task, prior, model):
    foreign = [[f"{letter}{number}" for number in range(15)] for letter in "xyz"]
    knowledge = Knowledge(tuple(prior(str(seed), foreign, seed) for seed in range(6)))
    result = learn(task(model, knowledge=knowledge))
    assert result.priors == result.links == result.matches == ()


@pytest.mark.parametrize("model", TRANSFERRING)
@pytest.mark.parametrize("topics", [2, 16, 17, 300])
def test_any_number_of_topics_works(task, planted, model, topics):
    known = planted(0, 400)
    extra = [[f"rare{row}"] * 3 for row in range(300)]
    corpus = Corpus.of([*map(known.document, range(len(known))), *extra, []])
    result = learn(task(model, topics, sweeps=25, corpus=corpus))
    assert np.allclose(result.topics.topic_word.sum(axis=1), 1)
    assert result.topics.topic_word.min() > 0
    assignments = result.topics.state["assignments"]
    assert len(assignments) == len(corpus.words)
    assert assignments.max() < topics


@pytest.mark.parametrize("model", TRANSFERRING)
def test_a_vocabulary_of_two_words_works(task, model):
    result = learn(task(model, 2, corpus=Corpus.of([["a0", "a1"], ["a0"], ["a1"]] * 5)))
    assert result.topics.topic_word.shape == (2, 2)


@pytest.mark.parametrize("model", TRANSFERRING)
def test_links_name_their_topic_and_domains(task, model):
    result = learn(task(model, sweeps=500))
    letters = [row[0][0] for row in result.topics.top_words(1)]
    must = [link for link in result.links if link.kind == "must"]
    assert len(must) > 200
    for link in must:
        assert link.words[0] < link.words[1]
        assert link.words[0][0] == link.words[1][0] == letters[link.topic]
        assert len(link.support) >= 4
        assert set(link.support) <= set(result.priors)
    assert {letters[match.topic] == "abcd"[match.prior_topic] for match in result.matches} == {True}


@pytest.mark.parametrize("model", ["ltm", "amc"])
def test_a_domain_rejects_a_link_that_its_text_contradicts(task, prior, subjects, model):
    mixed = [[*subjects[0][:14], "b0"], subjects[1][1:], *subjects[2:]]
    knowledge = Knowledge(tuple(prior(str(seed), mixed, seed) for seed in range(1, 7)))
    result = learn(task(model, sweeps=500, knowledge=knowledge))
    verdicts = {
        link.accepted for link in result.links if link.kind == "must" and "b0" in link.words
    }
    assert verdicts == {False}


@pytest.mark.parametrize("model", ["ltm", "amc"])
def test_a_must_link_lifts_a_word_that_the_domain_seldom_uses(task, planted, model):
    whole = planted(0)
    is_a0 = whole.words == whole.index["a0"]
    corpus = whole.keep_tokens(~is_a0 | (is_a0.cumsum() <= 3))
    best = {
        name: learn(task(name, sweeps=500, corpus=corpus)).topics.topic_word[:, whole.index["a0"]]
        for name in ("lda", model)
    }
    assert best[model].max() > 1.5 * best["lda"].max()


@pytest.mark.parametrize("model", TRANSFERRING)
def test_a_link_that_a_person_barred_is_not_mined(task, model):
    free = task(model, sweeps=500)
    struck, opposed = sorted(used(learn(free), "must"))[:2]
    curated = (Link("must", struck, accepted=False), Link("cannot", opposed))
    result = learn(replace(free, knowledge=replace(free.knowledge, curated=curated)))
    assert used(result, "must")
    assert not {struck, opposed} & used(result, "must")


def test_amc_mines_cannot_links_where_subjects_share_a_topic(task):
    crowded = task("amc", topics=2)
    cannot = used(learn(crowded), "cannot")
    assert cannot
    assert all(first[0] != second[0] for first, second in cannot)
    curated = tuple(Link("cannot", words, accepted=False) for words in cannot)
    barred = learn(replace(crowded, knowledge=replace(crowded.knowledge, curated=curated)))
    assert not cannot & used(barred, "cannot")


def test_hd_ltm_draws_on_ten_near_domains_at_most(task, prior, subjects):
    far = [subjects[0], *([f"{letter}{n}" for n in range(15)] for letter in "qrstuvwxyz")]
    near = [prior(f"near{seed}", seed=seed) for seed in range(1, 13)]
    knowledge = Knowledge((prior("far", far, 99), *near))
    assert len(learn(task("ltm", knowledge=knowledge)).priors) == 13
    chosen = learn(task("hd-ltm", knowledge=knowledge)).priors
    assert len(chosen) == 10
    assert "far" not in chosen


def test_hw_ltm_drops_matches_whose_words_are_unlike(task, subjects):
    words = tuple(word for subject in subjects for word in subject)
    matrix = np.eye(len(words), dtype=np.float32)
    for start in (0, 15, 30):  # subject d alone keeps unrelated vectors
        matrix[start : start + 15] = matrix[start]
    plain = task("hw-ltm", sweeps=500)
    vectors = WordVectors(words, matrix)
    result = learn(replace(plain, knowledge=replace(plain.knowledge, vectors=vectors)))
    assert {match.prior_topic for match in learn(plain).matches} == {0, 1, 2, 3}
    assert {match.prior_topic for match in result.matches} == {0, 1, 2}


@pytest.mark.parametrize("model", TRANSFERRING)
def test_a_round_restarts_from_the_last_assignments(task, model):
    first = learn(task("lda", sweeps=500)).topics
    again = learn(task(model, sweeps=1, previous=first))
    assert found_subjects(again) == ["a", "b", "c", "d"]
    assert found_subjects(learn(task(model, sweeps=1))) != ["a", "b", "c", "d"]


@pytest.mark.parametrize("model", MODELS)
def test_a_grown_domain_goes_on_from_its_topics(task, planted, model):
    first = learn(task("lda", sweeps=500)).topics
    grown = task(model, sweeps=1, corpus=planted(0, 260), previous=first, known_documents=200)
    assert found_subjects(learn(grown)) == ["a", "b", "c", "d"]


def test_turning_transfer_off_or_changing_the_topics_starts_afresh(task):
    first, random = learn(task("ltm")).topics, np.random.default_rng(0)
    assert starting_assignments(task("ltm", previous=first), 4, random) is not None
    assert starting_assignments(task("ltm", previous=first), 5, random) is None
    alone = task("ltm", previous=first, knowledge=Knowledge())
    assert starting_assignments(alone, 4, random) is None


def test_a_domain_that_amc_learned_teaches_its_lda_topics(task):
    crowded = task("amc", topics=2, sweeps=500)
    amc, lda = learn(crowded).topics, learn(task("lda", topics=2, sweeps=100)).topics

    def taught(topics):
        prior = PriorDomain("earlier", 0.5, crowded.corpus, topics)
        return sorted(PriorTopics.of([prior], crowded.corpus).weights.toarray().tolist())

    assert taught(amc) == taught(lda) != taught(replace(amc, state={}))


@pytest.mark.parametrize("large", [9, 10])
def test_amc_leaves_out_small_domains_once_ten_are_large(task, prior, planted, large):
    small = replace(prior("small"), corpus=planted(99, documents=20))
    priors = (small, *(prior(str(seed), seed=seed) for seed in range(1, large + 1)))
    drawn_on = learn(task("amc", sweeps=10, knowledge=Knowledge(priors))).priors
    assert (len(drawn_on), "small" in drawn_on) == (10, large < 10)


def test_ltm_mines_lda_topics_in_round_one_and_the_latest_after(task):
    first = task("ltm")
    topics = learn(first).topics
    prior = PriorDomain("earlier", 0.5, first.corpus, topics)
    lda = replace(prior, topics=learn(task("lda", sweeps=100)).topics)

    def taught(domain, first_round):
        return sorted(
            PriorTopics.of([domain], first.corpus, first_round).weights.toarray().tolist()
        )

    assert taught(prior, True) == taught(lda, True) != taught(prior, False)
