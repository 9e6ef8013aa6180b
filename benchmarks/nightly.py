"""What a night costs: with nothing new, and with 5% more reviews.

    python benchmarks/nightly.py [quiet] [growth]

Each figure is a ratio of two medians taken in turn in this run.
"""

import gc
import random
import shutil
from pathlib import Path

import numpy as np
from harness import NAMES, Row, compare, copied, crawled, lifelong, run_checks, save, timed

from kb.database import KnowledgeBase
from kb.domains import find_domain
from kb.models import load_corpus, load_topics
from lifelong.learners.inference import infer
from lifelong.text.settings import TextSettings
from lifelong.text.tokenise import tokenise
from pipelines import vectors
from pipelines.nightly import run

PRIORS = ("phone_2018", "laptop", "tv_2", "game_console_2")


def quiet(folder: Path) -> None:
    rows, base, inbox = crawled("air_conditioner"), folder / "quiet.db", folder / "inbox"
    for number in range(1000):
        day = f"2024-{1 + number // 20 // 25:02}-{1 + number // 20 % 25:02}"
        save(inbox / f"kind{number % 20}_{day}.csv", rows[number * 10 :][:10])
    lifelong(base, "run", inbox, "--model", "lda")
    compare(
        "Nothing new in 1,000 files of 20 domains",
        9,
        run=lambda: timed(lifelong, base, "run", inbox),
        kb_domains=lambda: timed(lifelong, base, "kb", "domains"),
    )


def growth(folder: Path) -> None:
    """Timed inside this process, after a first call, which leaves start-up out."""
    priors = folder / "priors.db"
    for name in PRIORS:
        save(folder / "priors" / f"{name}.csv", crawled(name))
    run(KnowledgeBase(priors), folder / "priors")
    vectors.GROWTH = 1000  # training them again would flatter the ratio
    mixed = [row for name in NAMES if name not in PRIORS for row in crawled(name)]
    grow(priors, folder / "one", crawled("air_conditioner"), 8000)
    grow(priors, folder / "mixed", mixed, 32000)


def grow(priors: Path, inbox: Path, rows: list[Row], size: int) -> None:
    random.Random(0).shuffle(rows)
    old, new, unseen = rows[:size], rows[size : size * 21 // 20], rows[size * 21 // 20 :]
    before = Path(shutil.copy(priors, inbox.with_suffix(".db")))
    save(inbox / "large_2024-06-01.csv", old)
    run(KnowledgeBase(before), inbox)
    save(inbox / "large_2024-06-02.csv", new)
    scores = {}

    def night(name: str, base: Path) -> float:
        kb = KnowledgeBase(copied(base))
        gc.collect()
        seconds = timed(run, kb, inbox)
        scores[name] = held_out(kb, "large", [row["text"] for row in unseen])
        return seconds

    compare(
        f"5% added to {size:,} reviews",
        3,
        continuing=lambda: night("continuing", before),
        afresh=lambda: night("afresh", priors),
    )
    for name, (perplexity, gain) in scores.items():
        print(f"  {name}: held-out perplexity {perplexity:.1f}, gain {gain:.4f} nats a word")


def held_out(kb: KnowledgeBase, domain: str, texts: list[str]) -> tuple[float, float]:
    """Perplexity on every other word given the rest, and the gain over word frequency."""
    with kb.read() as connection:
        stored = find_domain(connection, domain)
        topics = load_topics(connection, stored.id)
        seen = load_corpus(connection, stored.id).onto(topics.vocabulary)
    corpus = tokenise(texts, TextSettings(**stored.text_settings)).onto(topics.vocabulary)
    shown = (np.arange(len(corpus.words)) - corpus.starts[corpus.token_documents]) % 2 == 0
    hidden = corpus.keep_tokens(~shown)
    mixtures = infer(topics, corpus.keep_tokens(shown))[hidden.token_documents]
    likelihood = np.log((mixtures * topics.topic_word.T[hidden.words]).sum(axis=1)).mean()
    baseline = np.log(seen.word_counts[hidden.words] / len(seen.words)).mean()
    return float(np.exp(-likelihood)), float(likelihood - baseline)


if __name__ == "__main__":
    run_checks(quiet, growth)
