"""The three whole jobs beside the analyst's script, with default settings and every core."""

import sys
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from statistics import mean

from harness import (
    JD21_NAMES,
    NAMES,
    Cost,
    Row,
    command,
    copied,
    crawled,
    lifelong,
    measured,
    medians,
    save,
)
from held_out import saved_model, scores, stored_model
from large_inputs import write_recombined

ANALYST = Path(__file__).with_name("analyst.py")
PEERS = ("tomotopy", "gensim")
NEW_CATEGORIES = ("face_wash", "air_conditioner", "tv_2")
"""Short, middling and long reviews: 23, 49 and 101 characters on average."""


def one(folder: Path) -> None:
    """A new category of 1,500 reviews, into a knowledge base of the other 35."""
    sources = {name: save(folder / f"{name}.csv", crawled(name)) for name in NAMES + JD21_NAMES}
    for name in NEW_CATEGORIES:
        base, rows = folder / f"without_{name}.db", crawled(name)
        lifelong(base, "ingest", *(path for other, path in sources.items() if other != name))
        chosen = {len(rows) * number // 1500 for number in range(1500)}
        unseen = [row for number, row in enumerate(rows) if number not in chosen]
        source = save(folder / "new" / f"{name}.csv", [rows[number] for number in sorted(chosen)])
        _race(f"1,500 reviews of {name} into 35 domains", {source: unseen}, base, runs=5)


def many(folder: Path) -> None:
    """All 36 categories into an empty knowledge base, less the tenth that is held out."""
    splits = {name: _split(name) for name in NAMES + JD21_NAMES}
    sources = {save(folder / f"{name}.csv", seen): rest for name, (seen, rest) in splits.items()}
    _race("36 categories", sources)


def large(folder: Path) -> None:
    """One category of 100,000 reviews, and one of 1,000,000."""
    unseen, seconds = [row for name in NAMES for row in _split(name)[1]], []
    for count in (100_000, 1_000_000):
        source = recombined(folder, count)
        seconds.append(_race(f"{count:,} reviews", {source: unseen}).seconds)
    print(f"Ten times the reviews take {seconds[1] / seconds[0]:.1f}× the time", flush=True)


def recombined(folder: Path, count: int) -> Path:
    path = folder / f"reviews{count}.csv"
    write_recombined(path, ([row["text"] for row in _split(name)[0]] for name in NAMES), count)
    return path


def _split(name: str) -> tuple[list[Row], list[Row]]:
    rows = crawled(name)
    return [row for number, row in enumerate(rows) if number % 10], rows[::10]


def _race(
    title: str, sources: Mapping[Path, Sequence[Row]], base: Path | None = None, runs: int = 1
) -> Cost:
    """`sources` gives each file's unseen reviews. Returns our cost."""
    folder = next(iter(sources)).parent
    empty = folder / "empty.db"
    empty.touch()

    def ours() -> Cost:
        return measured(*command(copied(base or empty), "ingest", *sources))

    def theirs(peer: str) -> Cost:
        (folder / peer).mkdir(exist_ok=True)
        return measured(sys.executable, ANALYST, peer, folder / peer, *sources)

    costs = medians(runs, ours, *(partial(theirs, peer) for peer in PEERS))
    found = []
    for source, unseen in sources.items():
        models = {"lifelong": stored_model((base or empty).with_name("copy.db"), source.stem)}
        models |= {peer: saved_model(folder / peer, source.stem) for peer in PEERS}
        found.append(scores(models, [row["text"] for row in unseen]))
    print(title)
    for name, cost in zip(found[0], costs, strict=True):
        gain, confirmed, diversity = (
            mean(each[name][measure] for each in found)
            for measure in ("gain", "confirmed", "diversity")
        )
        print(
            f"  {name:9}{cost} {cost.seconds / costs[0].seconds:5.1f}× our time  "
            f"gain {gain:.3f}  confirmed {confirmed:.1f}  diversity {diversity:.2f}",
            flush=True,
        )
    return costs[0]
