from itertools import product

import pytest
import torch

from lifelong.keyphrases.beam import beam_search
from lifelong.keyphrases.network import TAKG
from lifelong.keyphrases.posts import Post
from lifelong.keyphrases.settings import KeyphraseSettings
from lifelong.keyphrases.vocabulary import START, Vocabulary

CPU = torch.device("cpu")
TAUGHT = [Post(("red", "fox", "runs"), (("fox",), ("wild", "animal")))] * 3
VOCABULARY = Vocabulary.of(TAUGHT, "en")
POSTS = [("zebra", "runs", "fox", "zebra", "okapi"), ("red",), ("fox", "yak")]
VARIANTS = [{}, {"topics": 0}, {"copy": False}, {"layers": 2}]


@pytest.fixture(autouse=True)
def _no_gradients():
    with torch.no_grad():
        yield


def network(**settings):
    chosen = KeyphraseSettings(**{"size": 8, "topics": 2} | settings)
    return TAKG(VOCABULARY, chosen, torch.Generator().manual_seed(1))


def search(model, posts, width):
    batch = VOCABULARY.batch(posts, CPU)
    return beam_search(model, VOCABULARY, batch, model.read(batch), width)


def chances(model, post, phrases, ends=True):
    batch = VOCABULARY.batch([post], CPU)
    tree = VOCABULARY.tree(batch, [phrases], copy=model.gate is not None, ends=ends)
    return model.log_chances(model.read(batch), tree).tolist()


def first_step(model):
    reading = model.read(VOCABULARY.batch(POSTS, CPU))
    posts, ids = torch.arange(len(POSTS)), torch.full([len(POSTS)], START)
    states = model.advance(reading, posts, ids, reading.start)
    return reading, states, model.outlook(reading, posts, posts * 0, ids, states)


@pytest.mark.parametrize("settings", VARIANTS)
def test_the_next_word_has_a_distribution_that_leaves_out_padding(settings):
    reading, _, outlook = first_step(network(**settings))
    assert outlook.said.sum(1) + outlook.copied.sum(1) == pytest.approx(torch.ones(3))
    assert not outlook.attention[reading.padding].any()


def test_attention_is_the_papers_formula():
    model = network()
    reading, states, outlook = first_step(model)
    topics = reading.topics[0].expand(len(POSTS[0]), -1)
    sums = model.key(torch.cat([reading.states[0], topics], 1)) + model.query(states[0])
    expected = model.energy(sums.tanh())[:, 0].softmax(0)
    assert outlook.attention[0] == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize("settings", VARIANTS)
def test_a_post_gets_the_same_phrases_in_a_batch_as_alone(settings):
    model = network(**settings)
    for post, together in zip(POSTS, search(model, POSTS, 4), strict=True):
        assert together == pytest.approx(search(model, [post], 4)[0], abs=1e-5)


def test_a_wide_beam_agrees_with_scoring_every_phrase():
    model = network()
    for post, found in zip(POSTS, search(model, POSTS, 8), strict=True):
        words = sorted({"fox", "wild", "animal", *post})
        every = [*product(words), *product(words, words)]
        exact = dict(zip(every, chances(model, post, every), strict=True))
        best = sorted(every, key=exact.get, reverse=True)[:8]
        assert list(found) == best
        assert found == pytest.approx({phrase: exact[phrase] for phrase in best}, abs=1e-5)


def test_phrases_that_share_a_beginning_score_as_they_do_alone():
    model, phrases = network(), [("wild",), ("wild", "animal"), ("zebra", "fox"), ("okapi", "fox")]
    for ends in (True, False):
        alone = [chances(model, POSTS[0], [phrase], ends)[0] for phrase in phrases]
        assert chances(model, POSTS[0], phrases, ends) == pytest.approx(alone, abs=1e-5)
    begun, whole = (torch.tensor(chances(model, POSTS[0], phrases, ends)) for ends in (False, True))
    assert (begun > whole).all()


def test_without_copying_the_unknown_word_becomes_the_most_attended_one():
    model = network(copy=False)
    attended = POSTS[0][first_step(model)[2].attention[0].argmax()]
    single = {phrase[0] for phrase in search(model, POSTS[:1], 30)[0] if len(phrase) == 1}
    assert single == {"fox", "wild", "animal", attended}
