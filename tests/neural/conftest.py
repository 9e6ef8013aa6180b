"""Planted text, and a sentence model small enough to make on the spot."""

import pytest

from tests.storage.support import SUBJECTS

torch = pytest.importorskip("torch")


@pytest.fixture(scope="session")
def sentence_model(tmp_path_factory):
    """The folder of a real Sentence-BERT model, with one layer and random weights."""
    from sentence_transformers import SentenceTransformer
    from transformers import BertConfig, BertModel, BertTokenizer

    folder = tmp_path_factory.mktemp("models")
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *" ".join(SUBJECTS.values()).split()]
    BertTokenizer({piece: n for n, piece in enumerate(pieces)}).save_pretrained(folder / "bert")
    sizes = {"hidden_size": 32, "intermediate_size": 32, "num_attention_heads": 2}
    with torch.random.fork_rng():
        torch.manual_seed(0)
        bert = BertModel(BertConfig(vocab_size=len(pieces), num_hidden_layers=1, **sizes))
    bert.save_pretrained(folder / "bert")
    SentenceTransformer(str(folder / "bert")).save(str(folder / "tiny"))
    return str(folder / "tiny")


@pytest.fixture
def encoded_texts(monkeypatch):
    """Every text that reaches the sentence model."""
    from lifelong.learners.neural import sentences

    seen, embed = [], sentences.embed

    def watched(texts, *arguments):
        seen.extend(texts)
        return embed(texts, *arguments)

    monkeypatch.setattr(sentences, "embed", watched)
    return seen
