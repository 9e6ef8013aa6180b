"""Each piece of arithmetic against a plain or a library version of it."""

import numpy as np
import pytest
import torch
from scipy import stats
from torch.distributions import Beta, kl_divergence

from lifelong.corpus import Corpus
from lifelong.errors import LifelongError
from lifelong.learners.neural import layers
from lifelong.learners.neural.atm import Critic, forgeries
from lifelong.learners.neural.bags import Bags
from lifelong.learners.neural.decoders import GaussianTopics
from lifelong.learners.neural.encoder import beta_divergence
from lifelong.learners.neural.runtime import choose_device
from lifelong.learners.neural.sentences import embed
from lifelong.learners.neural.training import refuse_collapse


@pytest.fixture
def stream():
    return torch.Generator().manual_seed(0)


@pytest.mark.parametrize("seed", range(5))
def test_sparse_batches_agree_with_dense_counts(seed, stream):
    random = np.random.default_rng(seed)
    corpus = Corpus.of(random.choice(list("abcdefg"), random.integers(6)) for _ in range(30))
    dense = torch.zeros(len(corpus), len(corpus.vocabulary))
    for row, word in zip(corpus.token_documents, corpus.words, strict=True):
        dense[row, word] += 1
    rows = torch.as_tensor(random.integers(len(corpus), size=20))
    batch, dense = Bags.of(corpus).take(rows), dense[rows]
    topic_word = layers.normal(stream, 3, dense.shape[1]).softmax(1)
    proportions = layers.normal(stream, 20, 3).softmax(1)

    units = torch.nn.functional.normalize(dense)
    matrix = topic_word.T.clone().requires_grad_()
    products = batch.scaled(2).times(matrix), units @ matrix
    torch.testing.assert_close(*products)
    torch.testing.assert_close(*(torch.autograd.grad(p, matrix, proportions) for p in products))
    inputs = proportions.requires_grad_(), topic_word.requires_grad_()
    losses = layers.mixture_surprise(*inputs, batch), -(dense * torch.mm(*inputs).log()).sum(1)
    torch.testing.assert_close(*losses)
    torch.testing.assert_close(*(torch.autograd.grad(loss.sum(), inputs) for loss in losses))


def test_a_stick_breaks_into_a_distribution(stream):
    torch.testing.assert_close(layers.broken_stick(torch.zeros(1, 3)), torch.full((1, 4), 0.25))
    pieces = layers.broken_stick(100 * layers.normal(stream, 50, 9))
    torch.testing.assert_close(pieces.sum(1), torch.ones(50))


@pytest.mark.parametrize("shape", [0.05, 0.5, 3.0, 50.0])
def test_gamma_draws_and_their_gradient(shape, stream):
    given = torch.tensor(shape, requires_grad=True)
    logs = layers.log_gamma(given.expand(50_000), stream)
    assert stats.kstest(logs.detach(), stats.loggamma(shape).cdf).statistic < 0.01
    logs.mean().backward()
    assert given.grad.item() == pytest.approx(given.polygamma(1).item(), rel=0.03)


def test_the_controllers_divergence(stream):
    a, b = layers.normal(stream, 2, 40).exp()
    torch.testing.assert_close(beta_divergence(a, b), kl_divergence(Beta(a, b), Beta(0.5, 0.5)))


def test_the_critics_slopes_are_its_gradients(stream):
    critic, documents = Critic(30, 8, stream), layers.uniform(stream, 5, 30).requires_grad_()
    (critic.score(critic.first(documents)) * len(documents)).backward()
    expected = documents.grad.square().mean(1).sqrt()
    torch.testing.assert_close(critic.slopes(critic.first(documents)), expected)


def test_forged_words_follow_each_documents_mixture(stream):
    like = Bags.of(Corpus.of([list(map(str, range(20_000)))] * 2))
    topic_word = torch.tensor([[0.7, 0.3, 0.0], [0.0, 0.5, 0.5]])
    proportions = torch.tensor([[1.0, 0.0], [0.2, 0.8]])
    shares = forgeries(like, proportions, topic_word, stream).scaled(1).times(torch.eye(3))
    torch.testing.assert_close(shares, proportions @ topic_word, atol=0.02, rtol=0)


def test_a_topic_is_a_gaussian_density_times_the_base_rates(stream):
    first = layers.normal(stream, 2, 12).softmax(1)
    decoder = GaussianTopics(layers.normal(stream, 12, 3), first, 1, stream)
    precisions = torch.nn.functional.softplus(decoder.precisions[0])[:, None]
    gaussians = torch.distributions.Normal(decoder.pulls[0][:, None] / precisions, precisions**-0.5)
    densities = gaussians.log_prob(decoder.terms[:3].T).sum(2) + decoder.base_rates
    torch.testing.assert_close(decoder.logits().softmax(1), densities.softmax(1), atol=1e-4, rtol=0)


def test_an_embedding_does_not_depend_on_the_other_texts(sentence_model):
    texts = ["battery " * 40, "pixel glare", "", "cable socket", "courier"]
    together = embed(texts, sentence_model, "cpu", lambda share: None)
    alone = [embed([text], sentence_model, "cpu", lambda share: None)[0] for text in texts]
    np.testing.assert_allclose(together, alone, atol=5e-4)
    assert len(np.unique(together, axis=0)) == len(texts)


def test_copies_and_non_numbers_are_refused():
    topics = np.eye(4, dtype=np.float32)
    refuse_collapse(topics[[0, 1, 2, 2]])
    with pytest.raises(LifelongError, match="collapsed: only 2 of its 4"):
        refuse_collapse(topics[[0, 0, 0, 1]])
    with pytest.raises(LifelongError, match="diverged"):
        refuse_collapse(topics * np.nan)


@pytest.mark.skipif(torch.cuda.is_available(), reason="there is a GPU")
def test_a_missing_gpu_is_named():
    assert choose_device("auto").type == "cpu"
    with pytest.raises(LifelongError, match="no CUDA device"):
        choose_device("cuda")
