"""Inboxes cut from the public crawls, for the benchmarks of the nightly run."""

import argparse
import csv
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

CRAWLS = Path(__file__).parents[2] / "shared" / "data" / "zh_crawls"
NAMES = sorted(path.stem for path in CRAWLS.glob("*.csv"))
PROGRAM = Path(sys.executable).with_name("lifelong")

Row = dict[str, str]


def crawled(name: str) -> list[Row]:
    """A category's rows, with the same three columns whichever it has."""
    with (CRAWLS / f"{name}.csv").open(encoding="utf-8", newline="") as file:
        return [
            {column: row.get(column, "") for column in ("text", "rating", "date")}
            for row in csv.DictReader(file)
        ]


def save(path: Path, rows: list[Row]) -> None:
    """Write an export that looks long finished, so that no run waits for it to settle."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows(rows)
    os.utime(path, (0, 0))


def command(base: Path, *arguments: object) -> list[str]:
    return [str(part) for part in (PROGRAM, *arguments, "--kb", base)]


def lifelong(base: Path, *arguments: object) -> str:
    done = subprocess.run(command(base, *arguments), capture_output=True, text=True)
    if done.returncode:
        raise SystemExit(done.stdout + done.stderr)
    return done.stdout


def run_checks(*checks: Callable[[Path], None]) -> None:
    """Run those named on the command line, or all, each in a scratch folder."""
    named = {check.__name__: check for check in checks}
    parser = argparse.ArgumentParser()
    parser.add_argument("checks", nargs="*", metavar="|".join(named))
    for name in parser.parse_args().checks or named:
        with tempfile.TemporaryDirectory() as folder:
            named[name](Path(folder))
