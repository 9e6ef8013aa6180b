"""Beam search over a whole batch of posts at once. W is the beam's width."""

import torch
from torch import Tensor

from lifelong.keyphrases.network import TAKG, Outlook, Reading
from lifelong.keyphrases.posts import Words
from lifelong.keyphrases.vocabulary import END, PAD, START, UNKNOWN, Batch, Vocabulary


def beam_search(
    network: TAKG, vocabulary: Vocabulary, batch: Batch, reading: Reading, width: int
) -> list[dict[Words, float]]:
    """Each post's likeliest phrases, best first, with their log-probabilities.

    A hypothesis is dropped once W finished phrases beat it, so later steps see few rows.
    """
    count, device = len(batch.posts), batch.ids.device
    posts = torch.arange(count, device=device)
    places, ids = torch.zeros_like(posts), torch.full_like(posts, START)
    states, scores = reading.start, reading.start.new_zeros(count)
    paths = posts.new_full((count, vocabulary.longest), PAD)
    best_scores = scores.new_full((count, width), -torch.inf)
    best_paths = paths.new_full((count, width, vocabulary.longest), PAD)

    def by_post(values: Tensor, empty: float) -> Tensor:
        grid = values.new_full((count, width, *values.shape[1:]), empty)
        return grid.index_put_((posts, places), values)

    for step in range(vocabulary.longest + 1):
        states = network.advance(reading, posts, ids, states)
        outlook = network.outlook(reading, posts, places, ids, states)
        if step:
            ended = by_post(scores + outlook.said[:, END].log(), -torch.inf)
            best_scores, kept = torch.cat([best_scores, ended], 1).topk(width)
            best_paths = torch.cat([best_paths, by_post(paths, PAD)], 1)
            best_paths = best_paths.take_along_dim(kept[..., None], 1)
        if step == vocabulary.longest:
            break
        chances = _next_words(outlook, reading.choices[posts], network.gate is not None)
        top, choices = chances.topk(min(width, chances.shape[1]))
        leading, cells = by_post(scores[:, None] + top.log(), -torch.inf).flatten(1).topk(width)
        rows = by_post(torch.arange(len(posts), device=device), 0)
        alive = leading > best_scores[:, -1:]
        posts, places = alive.nonzero(as_tuple=True)
        if not len(posts):
            break
        parents = rows[posts, cells[alive] // top.shape[1]]
        chosen = choices[parents, cells[alive] % top.shape[1]]
        states, scores, paths = states[parents], leading[alive], paths[parents]
        paths[:, step] = chosen
        position = chosen - vocabulary.said
        ids = torch.where(position < 0, chosen, batch.ids[posts, position.clamp_min(0)])
    return [
        {
            vocabulary.spoken([choice for choice in path if choice != PAD], post): score
            for path, score in zip(its_paths, its_scores, strict=True)
            if score > -torch.inf
        }
        for post, its_paths, its_scores in zip(
            batch.posts, best_paths.tolist(), best_scores.tolist(), strict=True
        )
    ]


def _next_words(outlook: Outlook, choices: Tensor, copying: bool) -> Tensor:
    """(N, S + L): the chance of each choice that carries a phrase on."""
    chances = torch.nn.functional.pad(outlook.said, (0, choices.shape[1]))
    if copying:
        chances.scatter_add_(1, choices, outlook.copied)
    else:
        # The unknown word stands for the one that has the most attention.
        attended = choices.gather(1, outlook.attention.argmax(1, keepdim=True))
        chances.scatter_add_(1, attended, outlook.said[:, UNKNOWN, None])
    chances[:, : END + 1] = 0
    return chances
