"""Reading, cleaning and tokenising against a plain `csv` and `jieba` script.

    python benchmarks/reading.py ../shared/data/zh_crawls

The reviews are sentences of the folder's CSV files, recombined so that none repeats. Each side
runs as a process of its own, imports included, and uses one core. Needs the `peers` extra.
"""

import argparse
import csv
import os
import random
import re
import subprocess
import sys
import tempfile
from datetime import datetime, timedelta
from pathlib import Path

OURS = """
import sys
from lifelong.text.settings import TextSettings
from lifelong.text.tokenise import tokenise
from pipelines.readers import ReadOptions, read_source, sift

[export] = read_source(sys.argv[1], ReadOptions())
reviews = sift(export, set()).added
print(len(reviews), len(tokenise([review.text for review in reviews], TextSettings()).words))
"""
PEER = """
import csv, sys
import jieba
from stopwordsiso import stopwords

stop = stopwords("zh")
with open(sys.argv[1], encoding="utf-8", newline="") as file:
    texts = [row["text"] for row in csv.DictReader(file)]
documents = [[w for w in jieba.cut(text) if w.strip() and w not in stop] for text in texts]
print(len(documents), sum(map(len, documents)))
"""
CLAUSE = re.compile(r"[^，。！\n]+[，。！\n]*")


def write_reviews(folder: Path, path: Path, count: int) -> None:
    """Reviews with as many clauses as real ones have, each with an id, a rating and a date."""
    real = []
    for source in sorted(folder.glob("*.csv")):
        with source.open(encoding="utf-8", newline="") as file:
            real += [CLAUSE.findall(row["text"]) for row in csv.DictReader(file)]
    clauses = [clause for review in real for clause in review]
    chance = random.Random(0)
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["id", "text", "rating", "date"])
        for row in range(count):
            text = "".join(chance.choices(clauses, k=max(1, len(chance.choice(real)))))
            date = datetime(2024, 1, 1) + timedelta(seconds=chance.randrange(30_000_000))
            writer.writerow([10**10 + 7 * row, text, chance.randint(1, 5), date])


def measure(script: str, path: Path) -> tuple[float, float, str]:
    """CPU seconds, peak MB and what the script printed."""
    command = [sys.executable, "-c", script, str(path)]
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True, env=environment
    ) as process:
        _, status, usage = os.wait4(process.pid, 0)
        printed, _ = process.communicate()
    if status:
        sys.exit(f"a script failed on {path}")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024, printed.strip()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--reviews", type=int, default=100_000)
    arguments = parser.parse_args()
    small, usual, large = 1_500, arguments.reviews, 10 * arguments.reviews
    seconds = {}
    print(f"{'':10}{'rows':>10}{'CPU s':>9}{'peak MB':>9}  reviews, tokens")
    with tempfile.TemporaryDirectory() as scratch:
        for count in (small, usual, large):
            path = Path(scratch) / f"{count}.csv"
            # In a child, since a process starts with its parent's peak memory.
            if not (child := os.fork()):
                write_reviews(arguments.folder, path, count)
                os._exit(0)
            os.waitpid(child, 0)
            for name, script in {"lifelong": OURS, "jieba": PEER}.items():
                if count == large and name == "jieba":
                    continue
                runs = [measure(script, path) for _ in range(1 if count == large else 3)]
                seconds[name, count], memory, printed = min(runs)
                row = f"{name:10}{count:>10,}{seconds[name, count]:>9.2f}{memory:>9.0f}  {printed}"
                print(row, flush=True)
    for count in (small, usual):
        ratio = seconds["jieba", count] / seconds["lifelong", count]
        print(f"{count:,} reviews: {ratio:.1f}x as fast as the jieba script")
    growth = seconds["lifelong", large] / seconds["lifelong", usual]
    print(f"Ten times the input: {growth:.1f}x the time")


if __name__ == "__main__":
    main()
