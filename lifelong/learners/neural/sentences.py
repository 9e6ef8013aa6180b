"""Sentence-BERT embeddings, which ECNTM reads beside the words."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
import torch
from sentence_transformers import SentenceTransformer
from transformers import PreTrainedTokenizerBase
from transformers.utils import logging

from lifelong.arrays import Floats
from lifelong.errors import LifelongError
from lifelong.learners.neural.runtime import choose_device
from lifelong.learners.task import Progress

MAX_PIECES = 128
"""A text is cut after this many word pieces."""
_BATCH = 64


def embed(texts: Sequence[str], model: str, device: str, progress: Progress) -> Floats:
    """float16 (texts, dimensions), in rows of length one. `model` is a name or a folder."""
    encoder = _loaded(model, device)
    # Padding would change the rounding, and so make a text's embedding depend on its neighbours.
    pieces = encoder.tokenizer(list(texts), truncation=True, max_length=encoder.max_seq_length)
    lengths = np.array([len(ids) for ids in pieces["input_ids"]])
    embedded: dict[int, Floats] = {}
    for length in np.unique(lengths):
        alike = np.flatnonzero(lengths == length).tolist()
        for start in range(0, len(alike), _BATCH):
            progress(len(embedded) / len(texts))
            chosen = alike[start : start + _BATCH]
            embedded.update(zip(chosen, _units(encoder, [texts[at] for at in chosen]), strict=True))
    return np.stack([embedded[at] for at in range(len(texts))])


def _units(encoder: SentenceTransformer, batch: list[str]) -> Floats:
    rows = encoder.encode(batch, batch_size=_BATCH, convert_to_tensor=True, show_progress_bar=False)
    return torch.nn.functional.normalize(rows.float()).half().cpu().numpy()


@lru_cache(maxsize=1)
def _loaded(model: str, device: str) -> SentenceTransformer:
    place = choose_device(device)
    logging.disable_progress_bar()  # type: ignore[no-untyped-call]
    try:
        encoder = SentenceTransformer(model, device=str(place))
    except (OSError, ValueError) as error:
        cause = str(error).strip().partition("\n")[0]
        raise LifelongError(f"cannot load the sentence model {model}: {cause}") from None
    if not isinstance(getattr(encoder, "tokenizer", None), PreTrainedTokenizerBase):
        raise LifelongError(f"the sentence model {model} is not a transformer of text")
    encoder.max_seq_length = min(encoder.max_seq_length or MAX_PIECES, MAX_PIECES)
    if place.type == "cpu" and torch.cpu.get_capabilities().get("avx512_bf16"):
        encoder.to(torch.bfloat16)  # three times as fast where the processor has it
    return encoder
