"""The topic-quality protocol, run through the installed commands and the benchmark's scorer."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from statistics import mean, stdev

from harness import SHARED, lifelong

SUITES = [(language, size) for language in ("en", "zh") for size in ("small", "large")]
MEASURES = {"gain": 3, "confirmed": 1, "diversity": 2, "umass": 0}
"""Each of the scorer's measures -> the decimals to show."""

Scores = dict[str, float]


@dataclass(frozen=True)
class Trial:
    language: str
    size: str
    seed: int = 0
    options: tuple[str, ...] = ()
    """For both ingests, such as `("--model", "ltm")`."""
    target_options: tuple[str, ...] = ()
    """For the targets' ingest alone, such as `("--no-transfer",)`."""
    priors: tuple[Path, ...] | None = None
    """The sources to ingest first; by default, the suite's prior domains."""


@dataclass
class Bench:
    """Keeps each knowledge base of priors, so that later trials start from a copy."""

    folder: Path
    _bases: dict[object, Path] = field(default_factory=dict)

    def run(self, trial: Trial) -> Scores:
        """The scorer's means, with the `seconds` and `cpu_seconds` of the targets' ingest."""
        targets = domains(trial.language, trial.size)
        with tempfile.TemporaryDirectory(dir=self.folder) as scratch:
            base, models = Path(scratch, "lifelong.db"), Path(scratch, "models")
            if priors := self._priors(trial):
                shutil.copy(priors, base)
            options = (*trial.options, *trial.target_options, "--seed", trial.seed)
            with timed() as times:
                lifelong(base, "ingest", *targets, "--topics", 15, *options)
            names = [target.name for target in targets]
            lifelong(base, "export", *names, "--format", "ltm", "--out", models)
            return score(trial.language, trial.size, models) | times

    def _priors(self, trial: Trial) -> Path | None:
        sources = domains(trial.language, "prior") if trial.priors is None else trial.priors
        key = (sources, trial.options, trial.seed)
        if sources and key not in self._bases:
            base = self.folder / f"priors{len(self._bases)}.db"
            lifelong(base, "ingest", *sources, *trial.options, "--seed", trial.seed)
            self._bases[key] = base
        return self._bases.get(key)


@contextmanager
def bench() -> Iterator[Bench]:
    with tempfile.TemporaryDirectory() as folder:
        yield Bench(Path(folder))


def domains(language: str, part: str) -> tuple[Path, ...]:
    """The folders of a suite's part: prior, small or large."""
    return tuple(sorted((SHARED / "bench" / language / part).iterdir()))


def score(language: str, size: str, models: Path) -> Scores:
    scorer, suite = SHARED / "tools" / "score_topics.py", SHARED / "bench" / language
    output = subprocess.check_output([sys.executable, scorer, suite, size, models], text=True)
    return json.loads(output.splitlines()[-1])


@contextmanager
def timed() -> Iterator[Scores]:
    """Gives a dict, filled in on leaving. Processor time includes finished child processes."""
    times: Scores = {}
    wall, processor = time.perf_counter(), sum(os.times()[:4])
    yield times
    times.update(seconds=time.perf_counter() - wall, cpu_seconds=sum(os.times()[:4]) - processor)


def summary(runs: Sequence[Scores]) -> str:
    """Each measure's mean over the runs and, given several, its standard deviation."""
    cells = []
    for name, decimals in MEASURES.items():
        values = [run[name] for run in runs]
        spread = f" ± {stdev(values):.{decimals}f}" if len(values) > 1 else ""
        cells.append(f"{name} {mean(values):.{decimals}f}{spread}")
    return "  ".join(cells)
