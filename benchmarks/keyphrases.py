"""Keyphrase accuracy and training time on public data.

python benchmarks/keyphrases.py scorer                the authors' predictions under our scorer
python benchmarks/keyphrases.py Weibo StackExchange   the default, its generator alone, the vote
python benchmarks/keyphrases.py --ablations Weibo     TAKG without topics, copying, or both
python benchmarks/keyphrases.py jd                    aspects of JD reviews, by the command line

Models train on the authors' valid split and are scored on their test split.
"""

import argparse
import csv
import json
import subprocess
import sys
import time
from collections import Counter
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.neighbors import NearestNeighbors

from kb.database import KnowledgeBase
from lifelong.keyphrases.measures import evaluate, match_key
from lifelong.keyphrases.posts import is_content, split_words
from lifelong.text.language import detect
from pipelines.keyphrases.evaluate import evaluate_keyphrases
from pipelines.keyphrases.predict import load_tagger
from pipelines.keyphrases.sources import read_tagged
from pipelines.keyphrases.train import train_keyphrases
from pipelines.readers import ReadOptions

DATA = Path(__file__).parents[2] / "shared/data"
SETS = ("Weibo", "StackExchange")
ABLATIONS = {
    "TAKG without topics": {"topics": 0},
    "TAKG without copying": {"copy": False},
    "TAKG without either": {"topics": 0, "copy": False},
}


def files(name, split):
    return [DATA / f"takg/{name}_{split}_{side}.txt.gz" for side in ("src", "trg")]


def posts(name, split):
    source, targets = files(name, split)
    return read_tagged(source, None, targets, ReadOptions())


def show(title, evaluation):
    whole = evaluation.overall
    figures = (whole.f1_at_1, whole.f1_at_3, whole.f1_at_5, whole.map_at_5)
    figures += (evaluation.present.f1_at_1, evaluation.absent.recall_at_5)
    print(f"| {title} | {' | '.join(f'{figure or 0:.1f}' for figure in figures)} |", flush=True)


def neighbour_vote(known, texts, split, neighbours=20):
    """Each text's nearest posts by TF-IDF vote for their tags, weighted by cosine."""
    language = detect(texts)
    vectoriser = TfidfVectorizer(
        analyzer=lambda text: [word for word in split(text) if is_content(word, language)],
        sublinear_tf=True,
    )
    index = NearestNeighbors(metric="cosine").fit(vectoriser.fit_transform(known.texts))
    for distances, rows in zip(
        *index.kneighbors(vectoriser.transform(texts), neighbours), strict=True
    ):
        votes = Counter()
        for distance, row in zip(distances, rows, strict=True):
            votes.update(dict.fromkeys(known.tags[row], 1 - distance))
        yield [phrase for phrase, _ in votes.most_common()]


def trained(kb, name, seed, **settings):
    source, targets = files(name, "valid")
    wall, cpu = time.perf_counter(), time.process_time()
    model = train_keyphrases(kb, source, targets=targets, name=name, seed=seed, **settings)
    wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
    print(f"{name}: {model.epochs} epochs in {wall:.0f} s, {cpu:.0f} s of CPU", flush=True)
    return load_tagger(kb, name, "auto")[1]


def rankings(tagger, texts):
    return [[best.phrase for best in ranking] for ranking in tagger.rank(texts)]


def scorer(kb):
    for name in SETS:
        (source, targets), theirs = files(name, "test"), DATA / f"takg/{name}_predictions.txt.gz"
        scored = evaluate_keyphrases(kb, source, targets=targets, predictions=theirs)
        show(f"The authors on {name}", scored)


def default(kb, name, seed):
    known, (texts, tags) = posts(name, "valid"), posts(name, "test")
    tagger = trained(kb, name, seed)
    ranked = rankings(tagger, texts)
    show("Default", evaluate(texts, tags, ranked))
    show(
        "Nearest-neighbour vote",
        evaluate(texts, tags, list(neighbour_vote(known, texts, str.split))),
    )
    # Retrieval has no part in training, so this is the model that --no-retrieval gives.
    plain = replace(tagger, memory=None, ranker=None)
    show("TAKG", evaluate(texts, tags, rankings(plain, texts)))
    seen = {match_key(tag) for some in known.tags for tag in some}
    first = [(match_key(r[0]), match_key(t)) for r, t in zip(ranked, texts, strict=True) if r]
    absent, new = sum(p not in text for p, text in first), sum(p not in seen for p, _ in first)
    print(f"First phrases: {absent / len(first):.0%} absent, {new / len(first):.0%} never a tag")


def ablations(kb, name, seed):
    texts, tags = posts(name, "test")
    for title, settings in ABLATIONS.items():
        tagger = trained(kb, name, seed, retrieval=False, **settings)
        show(title, evaluate(texts, tags, rankings(tagger, texts)))


def jd(kb, folder, seed):
    """Every fifth review is held out."""
    with (DATA / "zh_aspects/jd_produce.csv").open(encoding="utf-8", newline="") as file:
        header, *rows = csv.reader(file)
    parts = {"train": [row for i, row in enumerate(rows) if i % 5], "test": rows[::5]}
    for part, its_rows in parts.items():
        with (folder / f"{part}.csv").open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([header, *its_rows])

    def run(command, part, *more):
        words = [Path(sys.executable).with_name("lifelong"), "keyphrases", command]
        words += [folder / f"{part}.csv", "--kb", kb.name, "--name", "jd", "--json", *more]
        return json.loads(subprocess.run(words, check=True, stdout=subprocess.PIPE).stdout)

    start = time.perf_counter()
    [model] = run("train", "train", "--tags-column", "aspects", "--seed", str(seed))
    print(f"jd: {model['epochs']} epochs in {time.perf_counter() - start:.0f} s")
    print(run("evaluate", "test", "--tags-column", "aspects"))
    known, (texts, tags) = (
        read_tagged(folder / f"{part}.csv", "aspects", None, ReadOptions()) for part in parts
    )
    predicted = run("predict", "test")
    show("Default", evaluate(texts, tags, [review["phrases"] for review in predicted]))
    votes = neighbour_vote(known, texts, lambda text: split_words(text, "zh"))
    show("Nearest-neighbour vote", evaluate(texts, tags, list(votes)))
    given = [set(review["tags"]) for review in predicted]
    hits = sum(len(some & set(true)) for some, true in zip(given, tags, strict=True))
    precision, recall = hits / sum(map(len, given)), hits / sum(map(len, tags))
    print(f"The tags that would be stored: precision {precision:.1%}, recall {recall:.1%}")


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("parts", nargs="+", choices=["scorer", *SETS, "jd"])
    parser.add_argument("--ablations", action="store_true")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--kb", help="keep the models here")
    arguments = parser.parse_args()
    print("| | F1@1 | F1@3 | F1@5 | MAP@5 | Present F1@1 | Absent recall@5 |")
    with TemporaryDirectory() as folder:
        kb = KnowledgeBase(arguments.kb or Path(folder, "keyphrases.db"))
        for part in arguments.parts:
            if part == "scorer":
                scorer(kb)
            elif part == "jd":
                jd(kb, Path(folder), arguments.seed)
            else:
                (ablations if arguments.ablations else default)(kb, part, arguments.seed)


if __name__ == "__main__":
    main()
