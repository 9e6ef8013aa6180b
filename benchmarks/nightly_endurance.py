"""Whether nightly runs can be left alone: thirty nights, continuity, and kills.

python benchmarks/nightly_endurance.py [nights] [continuity] [kills]
"""

import random
import shutil
import signal
import subprocess
import time
from collections import Counter
from pathlib import Path

from harness import NAMES, Row, command, crawled, lifelong, run_checks, save

from kb.check import check
from kb.database import KnowledgeBase
from kb.domains import find_domain
from kb.history import changes
from kb.queries.topics import topics
from kb.reviews import review_texts
from pipelines.nightly import run
from pipelines.readers import ReadOptions, read_source, sift

# Model-written parts of reviews about a defect that no crawl mentions.
DEFECT = (
    ("用了{}天就闻到焦糊味", "才{}天插头就冒烟了", "第{}天突然冒出火花", "刚用{}天外壳就烧焦了"),
    ("冒烟还有火花", "插头熔化发黑", "线路短路跳闸", "焦糊味很刺鼻", "差点起火"),
    ("存在安全隐患", "厂家应该召回", "短路起火太危险", "吓得赶紧拔掉插头"),
)


def nights(folder: Path) -> None:
    """Each night's file repeats a fifth of the last, and is deleted after three days."""
    kb, inbox = KnowledgeBase(folder / "nights.db"), folder / "inbox"
    rows = {name: sorted(crawled(name)[:1500], key=lambda row: row["date"]) for name in NAMES}
    seen: Counter[str] = Counter()
    for night in range(30):
        for name, all_rows in rows.items():
            size = -(-len(all_rows) // 30)
            part = all_rows[max(0, night * size - size // 5) : (night + 1) * size]
            save(inbox / f"{name}_2024-06-{night + 1:02}.csv", part)
            (inbox / f"{name}_2024-06-{night - 2:02}.csv").unlink(missing_ok=True)
        seen.update(outcome.status for outcome in run(kb, inbox))
    stored: Counter[tuple[str, str]] = Counter()
    expected: Counter[tuple[str, str]] = Counter()
    for name in NAMES:
        save(folder / "whole.csv", rows[name])
        [whole] = read_source(folder / "whole.csv", ReadOptions())
        expected.update((name, review.text) for review in sift(whole, set()).added)
        with kb.read() as connection:
            texts = dict(review_texts(connection, find_domain(connection, name).id))
        stored.update((name, text) for text in texts.values())
    lost, extra = (expected - stored).total(), (stored - expected).total()
    print(f"Thirty nights of {len(NAMES)} categories: {dict(seen)}")
    print(f"  of {expected.total():,} reviews, {lost} are missing and {extra} stored twice")
    print(f"  faults: {check(kb)}; changes: {dict(Counter(each.kind for each in changes(kb)))}")
    print(f"  topics at the end: {[len(topics(kb, name)) for name in NAMES]}")


def continuity(folder: Path) -> None:
    kb, inbox = KnowledgeBase(folder / "continuity.db"), folder / "inbox"
    rows = {name: sorted(crawled(name)[:3300], key=lambda row: row["date"]) for name in NAMES}
    for name, all_rows in rows.items():
        save(inbox / f"{name}_2024-06-01.csv", all_rows[: len(all_rows) * 10 // 11])
    run(kb, inbox)
    before = {name: top_words(kb, name) for name in NAMES}
    for name, all_rows in rows.items():
        save(inbox / f"{name}_2024-06-02.csv", all_rows[len(all_rows) * 10 // 11 :])
    run(kb, inbox)
    grown = {name: top_words(kb, name) for name in NAMES}
    kept = [
        sum(len(words & grown[name].get(i, set())) >= 6 for i, words in old.items()) / len(old)
        for name, old in before.items()
    ]
    added = sum(len(grown[name].keys() - before[name].keys()) for name in NAMES)
    print(
        f"Growth by 10%: topics that keep their id and 6 of 10 words: {sum(kept) / len(kept):.0%}"
    )
    print(f"  on average, {min(kept):.0%} at worst; {added} new topics in {len(NAMES)} categories")

    for name in NAMES:
        save(inbox / f"{name}_2024-06-03.csv", planted(200))
    run(kb, inbox)
    script = str(DEFECT)
    found = [
        name
        for name in NAMES
        for i, words in top_words(kb, name).items()
        if i not in grown[name] and sum(word in script for word in words) >= 6
    ]
    print(f"200 planted reviews: a new topic in {len(set(found))} of {len(NAMES)} categories")


def top_words(kb: KnowledgeBase, name: str) -> dict[int, set[str]]:
    return {topic.id: set(topic.words) for topic in topics(kb, name, words=10)}


def planted(count: int) -> list[Row]:
    draw = random.Random(0)
    texts = ("，".join(map(draw.choice, DEFECT)).format(draw.randint(2, 30)) for _ in range(count))
    return [
        {"text": text, "rating": "1", "date": f"2024-06-03 {number // 60:02}:{number % 60:02}:00"}
        for number, text in enumerate(texts)
    ]


def kills(folder: Path) -> None:
    """Each trial starts from the same base, and is stopped at a random moment of the same night."""
    first, base, inbox = folder / "first.db", folder / "base.db", folder / "inbox"
    names = ("laptop", "crab", "eyeliner", "tv_2")
    for name in names[:2]:
        save(inbox / f"{name}_2024-06-01.csv", crawled(name)[:250])
    lifelong(first, "run", inbox)
    for name in names:
        save(inbox / f"{name}_2024-06-02.csv", crawled(name)[250:450])

    def ending() -> object:
        return [topics(KnowledgeBase(base), name, words=30) for name in names]

    signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job would ignore it
    shutil.copy(first, base)
    start = time.perf_counter()
    lifelong(base, "run", inbox)
    seconds, expected, draw = time.perf_counter() - start, ending(), random.Random(0)
    for stop, trials in ((signal.SIGKILL, 50), (signal.SIGINT, 10)):
        tally: Counter[str] = Counter()
        while tally["stopped"] < trials:
            shutil.copy(first, base)
            silent = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
            process = subprocess.Popen(command(base, "run", inbox), **silent)
            time.sleep(draw.uniform(0, seconds))
            process.send_signal(stop)
            if process.wait():
                kb = KnowledgeBase(base, wait=0)
                tally.update(stopped=1, sound=not check(kb))
                redone = any(outcome.run for outcome in run(kb, inbox))
                tally.update(same_topics=ending() == expected, had_committed=not redone)
        print(f"{stop.name}: {dict(tally)}")


if __name__ == "__main__":
    run_checks(nights, continuity, kills)
