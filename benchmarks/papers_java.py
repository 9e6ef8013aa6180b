"""`ltm` and `amc` against the authors' Java scores, and against tomotopy's time in the same run.

Our time is the whole `lifelong ingest --jobs 1` of the targets, from start-up to the last commit.
tomotopy's is its 1,000 sweeps alone, on one thread. Needs the `peers` extra.
"""

import argparse
from statistics import median

import tomotopy
from suites import Scores, Trial, bench, domains, summary, timed

JAVA = {
    ("ltm", "en", "large"): (0.063, 16.7, 0.83, -303),
    ("ltm", "zh", "large"): (0.063, 52.5, 0.77, -267),
    ("amc", "en", "small"): (0.037, 9.8, 0.67, -204),
    ("amc", "zh", "small"): (0.027, 34.2, 0.54, -153),
}
"""Gain, confirmed, diversity and UMass, from the benchmark's page."""


def tomotopy_times(language: str, size: str, seed: int) -> Scores:
    models = []
    for folder in domains(language, size):
        models.append(tomotopy.LDAModel(k=15, seed=seed + 1))
        for line in (folder / f"{folder.name}.docs").read_text().splitlines():
            models[-1].add_doc(line.split())
    with timed() as times:
        for model in models:
            model.train(1000, workers=1)
    return times


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", choices=["ltm", "amc"])
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--priors", default="lda", help="the model that learns the prior domains")
    arguments = parser.parse_args()
    with bench() as trials:
        for (model, language, size), java in JAVA.items():
            if model != arguments.model:
                continue
            runs, peers = [], []
            for seed in range(arguments.seeds):
                options = ("--model", arguments.priors), ("--model", model, "--jobs", "1")
                runs.append(trials.run(Trial(language, size, seed, *options)))
                peers.append(tomotopy_times(language, size, seed))
            print(f"{model}, {language} {size}\n  ours  {summary(runs)}")
            print(" ", "Java  gain {}  confirmed {}  diversity {}  umass {}".format(*java))
            for clock in ("seconds", "cpu_seconds"):
                ours, theirs = (median(run[clock] for run in each) for each in (runs, peers))
                print(f"  {clock} {ours:.2f}, tomotopy {theirs:.2f}: {ours / theirs:.2f}×")


if __name__ == "__main__":
    main()
