"""Sentence-BERT embeddings, which ECNTM reads beside the words."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
import torch
from sentence_transformers import SentenceTransformer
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
    by_length = np.argsort([len(text) for text in texts], kind="stable")
    batches = []
    for start in range(0, len(texts), _BATCH):
        progress(start / len(texts))
        batch = [texts[at] for at in by_length[start : start + _BATCH]]
        rows = encoder.encode(
            batch, batch_size=_BATCH, convert_to_tensor=True, show_progress_bar=False
        )
        batches.append(torch.nn.functional.normalize(rows.float()).half().cpu().numpy())
    return np.concatenate(batches)[by_length.argsort()]


@lru_cache(maxsize=1)
def _loaded(model: str, device: str) -> SentenceTransformer:
    place = choose_device(device)
    logging.disable_progress_bar()  # type: ignore[no-untyped-call]
    try:
        encoder = SentenceTransformer(model, device=str(place))
    except (OSError, ValueError) as error:
        cause = str(error).strip().partition("\n")[0]
        raise LifelongError(f"cannot load the sentence model {model}: {cause}") from None
    encoder.max_seq_length = min(encoder.max_seq_length or MAX_PIECES, MAX_PIECES)
    if place.type == "cpu" and torch.cpu.get_capabilities().get("avx512_bf16"):
        encoder.to(torch.bfloat16)  # three times as fast where the processor has it
    return encoder
