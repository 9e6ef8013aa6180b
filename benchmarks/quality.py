"""The default learner's topic quality, through the installed commands."""

import csv
import json
from pathlib import Path
from statistics import mean

from harness import SHARED, lifelong, run_checks, save
from sklearn.metrics import normalized_mutual_info_score
from suites import SUITES, Bench, Trial, summary

SEEDS = range(3)
LABELLED = {
    "short_text/SearchSnippets": "label",
    "short_text/StackOverflow": "label",
    "zh_aspects/laptop_clauses": "aspects",
    "zh_aspects/car_forum": "aspects",
    "zh_thucnews/titles": "label",
}


def suites(folder: Path) -> None:
    """The protocol on each suite, with and without transfer."""
    trials = Bench(folder)
    for language, size in SUITES:
        runs = [
            [trials.run(Trial(language, size, seed, target_options=options)) for seed in SEEDS]
            for options in ((), ("--no-transfer",))
        ]
        taught, alone = (mean(run["gain"] for run in each) for each in runs)
        print(f"{language} {size}: gain {taught:.4f}, {taught / alone - 1:+.0%} from transfer")
        print(f"  default      {summary(runs[0])}\n  no transfer  {summary(runs[1])}", flush=True)


def labels(folder: Path) -> None:
    """NMI between each text's leading topic and its label, on an empty knowledge base."""
    means = []
    for name, column in LABELLED.items():
        with (SHARED / "data" / f"{name}.csv").open(encoding="utf-8", newline="") as file:
            rows = [row for row in csv.DictReader(file) if ";" not in row[column]]
        truth, texts = [row[column] for row in rows], folder / "texts.csv"
        save(texts, [{"text": row["text"]} for row in rows])
        scores = []
        for seed in SEEDS:
            base = folder / f"{Path(name).name}{seed}.db"
            options = ("--topics", len(set(truth)), "--unit", "review", "--seed", seed)
            lifelong(base, "ingest", texts, *options)
            assigned = json.loads(lifelong(base, "assign", "texts", texts, "--json"))
            scores.append(normalized_mutual_info_score(truth, [r["topic"] or 0 for r in assigned]))
        means.append(mean(scores))
        print(f"{name:28} NMI {means[-1]:.3f}", flush=True)
    print(f"{'mean':28} NMI {mean(means):.3f}")


if __name__ == "__main__":
    run_checks(suites, labels)
