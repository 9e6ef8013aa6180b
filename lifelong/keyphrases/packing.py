"""A tagger as plain data: a description for JSON, and its arrays as safetensors."""

from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

import numpy as np
import safetensors.numpy
import torch
from scipy import sparse

from lifelong.errors import LifelongError
from lifelong.keyphrases.memory import Memory
from lifelong.keyphrases.network import TAKG
from lifelong.keyphrases.ranking import Ranker
from lifelong.keyphrases.settings import FORMAT, KeyphraseSettings
from lifelong.keyphrases.tagger import Tagger
from lifelong.keyphrases.vocabulary import Vocabulary

_SPARSE_PARTS = ("data", "indices", "indptr")


def pack(tagger: Tagger) -> tuple[dict[str, Any], bytes]:
    description = {
        "format": FORMAT,
        "settings": asdict(tagger.settings),
        "language": tagger.language,
        "threshold": tagger.threshold,
        "vocabulary": asdict(tagger.vocabulary),
        "spellings": list(tagger.spellings.items()),
    }
    state = tagger.network.state_dict()
    arrays = {f"network/{name}": tensor.cpu().numpy() for name, tensor in state.items()}
    if (memory := tagger.memory) and tagger.ranker:
        description["memory"] = {"terms": memory.terms, "phrases": memory.phrases}
        arrays["memory/sightings"] = memory.sightings
        for name, matrix in (("counts", memory.counts), ("tags", memory.tags)):
            arrays |= {f"{name}/{part}": getattr(matrix, part) for part in _SPARSE_PARTS}
        arrays |= {f"ranker/{name}": array for name, array in asdict(tagger.ranker).items()}
    return description, safetensors.numpy.save(
        {k: np.array(a, order="C") for k, a in arrays.items()}
    )


def unpack(description: Mapping[str, Any], weights: bytes, device: torch.device) -> Tagger:
    if description["format"] > FORMAT:
        raise LifelongError("a newer release trained this model; upgrade lifelong to use it")
    arrays = safetensors.numpy.load(weights)

    def under(folder: str) -> dict[str, Any]:
        prefix = f"{folder}/"
        return {key.removeprefix(prefix): arrays[key] for key in arrays if key.startswith(prefix)}

    settings, language = KeyphraseSettings(**description["settings"]), description["language"]
    lists = description["vocabulary"]
    vocabulary = Vocabulary(**lists | {name: tuple(lists[name]) for name in ("words", "topical")})
    network = TAKG(vocabulary, settings, torch.Generator(device))
    network.load_state_dict({name: torch.tensor(a) for name, a in under("network").items()})
    memory = ranker = None
    if remembered := description.get("memory"):
        terms, phrases = tuple(remembered["terms"]), tuple(map(tuple, remembered["phrases"]))
        posts = len(arrays["tags/indptr"]) - 1
        counts, tags = (
            sparse.csr_array(tuple(map(under(name).get, _SPARSE_PARTS)), (posts, len(columns)))
            for name, columns in (("counts", terms), ("tags", phrases))
        )
        memory = Memory(language, terms, phrases, counts, tags, arrays["memory/sightings"])
        ranker = Ranker(**under("ranker"))
    spellings = {tuple(phrase): spelled for phrase, spelled in description["spellings"]}
    threshold = description["threshold"]
    return Tagger(settings, language, vocabulary, spellings, network, memory, ranker, threshold)
