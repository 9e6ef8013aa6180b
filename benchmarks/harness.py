"""What the benchmarks share: the public data, and running and measuring whole processes."""

import argparse
import csv
import gzip
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median
from typing import NamedTuple

SHARED = Path(__file__).parents[2] / "shared"
CRAWLS, JD21 = SHARED / "data" / "zh_crawls", SHARED / "data" / "zh_jd21"
NAMES = sorted(path.stem for path in CRAWLS.glob("*.csv"))
JD21_NAMES = sorted(path.name.partition(".")[0] for path in JD21.glob("*.gz"))
PROGRAM = Path(sys.executable).with_name("lifelong")

# A process starts with its parent's peak memory, so a bare interpreter launches it.
_LAUNCHER = """
import os, sys, time
start = time.perf_counter()
quiet = [(os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)]
child = os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ, file_actions=quiet)
_, status, usage = os.wait4(child, 0)
print(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)
sys.exit(status != 0)
"""

Row = dict[str, str]


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    peak_mb: float
    """Of the largest process, where there are several."""

    def __str__(self) -> str:
        return f"{self.seconds:8.2f} s {self.cpu_seconds:8.2f} CPU s {self.peak_mb:5.0f} MB"


def crawled(name: str) -> list[Row]:
    """A Chinese category's rows, with the same three columns whichever it has."""
    opener, path = (
        (open, CRAWLS / f"{name}.csv") if name in NAMES else (gzip.open, JD21 / f"{name}.csv.gz")
    )
    with opener(path, "rt", encoding="utf-8", newline="") as file:
        return [
            {column: row.get(column, "") for column in ("text", "rating", "date")}
            for row in csv.DictReader(file)
        ]


def save(path: Path, rows: list[Row]) -> Path:
    """Write an export that looks long finished, so that no run waits for it to settle."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows(rows)
    os.utime(path, (0, 0))
    return path


def copied(base: Path) -> Path:
    """Flushed, or the first commit would pay for writing the whole copy."""
    copy = Path(shutil.copy(base, base.with_name("copy.db")))
    with copy.open("rb+") as file:
        os.fsync(file)
    return copy


def command(base: Path, *arguments: object) -> list[str]:
    return [str(part) for part in (PROGRAM, *arguments, "--kb", base)]


def output_of(*words: object, **options) -> str:
    done = subprocess.run(list(map(str, words)), capture_output=True, text=True, **options)
    if done.returncode:
        raise SystemExit(f"{words}\n{done.stdout}{done.stderr}")
    return done.stdout


def lifelong(base: Path, *arguments: object) -> str:
    return output_of(*command(base, *arguments))


def measured(*words: object, **options) -> Cost:
    """Run a program, named by its full path."""
    report = output_of(sys.executable, "-S", "-c", _LAUNCHER, *words, **options)
    return Cost(*map(float, report.split()))


def medians(runs: int, *steps: Callable[[], Cost]) -> list[Cost]:
    """The steps take turns, so that a slow spell of the machine falls on all of them."""
    costs = [[step() for step in steps] for _ in range(runs)]
    return [Cost(*map(median, zip(*own, strict=True))) for own in zip(*costs, strict=True)]


def compare(title: str, runs: int, **steps: Callable[[], float]) -> None:
    """Print the median seconds of two steps, and the first over the second."""
    times = [[step() for step in steps.values()] for _ in range(runs)]
    ours, theirs = map(median, zip(*times, strict=True))
    first, second = (name.replace("_", " ") for name in steps)
    ratio = f"ratio {ours / theirs:.2f}"
    print(f"{title}: {first} {ours:.3f} s, {second} {theirs:.3f} s, {ratio}", flush=True)


def timed(function: Callable[..., object], *arguments: object) -> float:
    start = time.perf_counter()
    function(*arguments)
    return time.perf_counter() - start


def run_checks(*checks: Callable[[Path], None]) -> None:
    """Run those named on the command line, or all, each in a scratch folder."""
    named = {check.__name__: check for check in checks}
    parser = argparse.ArgumentParser()
    parser.add_argument("checks", nargs="*", metavar="|".join(named))
    for name in parser.parse_args().checks or named:
        with tempfile.TemporaryDirectory() as folder:
            named[name](Path(folder))
