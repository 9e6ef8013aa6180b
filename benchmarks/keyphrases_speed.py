"""Tagging posts in batches against tagging them one at a time, with the same model.

python benchmarks/keyphrases_speed.py [Weibo] [StackExchange]

The model has the default sizes and trains for three epochs, after which its beam has settled.
"""

import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from keyphrases import SETS, posts, rankings, trained

from kb.database import KnowledgeBase

BATCHED, SINGLY, ROUNDS = 2000, 400, 3


def timed(work, count):
    """The result, and the milliseconds for each post: on the clock, and of CPU."""
    wall, cpu = time.perf_counter(), time.process_time()
    result = work()
    spent = (time.perf_counter() - wall, time.process_time() - cpu)
    return result, [1000 * seconds / count for seconds in spent]


def compare(name, tagger):
    texts = posts(name, "test").texts[:BATCHED]
    rankings(tagger, texts)  # fills the caches of stems, for both alike
    batched, singly = [], []
    for _ in range(ROUNDS):
        together, times = timed(lambda: rankings(tagger, texts), BATCHED)
        batched.append(times)
        apart, times = timed(lambda: [rankings(tagger, [t])[0] for t in texts[:SINGLY]], SINGLY)
        singly.append(times)
    same = sum(one[:5] == other[:5] for one, other in zip(apart, together, strict=False))
    print(f"{name}: the same first five phrases for {same} of {SINGLY} posts")
    for clock, quick, slow in zip(("wall", "CPU"), min(batched), min(singly), strict=True):
        print(f"  {clock}: {quick:.2f} ms a post batched, {slow:.2f} singly, {slow / quick:.1f}x")


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        kb = KnowledgeBase(Path(folder, "keyphrases.db"))
        for name in sys.argv[1:] or SETS:
            compare(name, trained(kb, name, seed=0, epochs=3))
