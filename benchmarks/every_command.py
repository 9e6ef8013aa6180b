"""Each command and its API call as a whole process, on the sample and on 36 real categories."""

import shlex
import sys
from pathlib import Path

from harness import JD21_NAMES, NAMES, command, copied, crawled, lifelong, measured, save

SAMPLE = Path(__file__).parents[1] / "data"
CALLS = {
    "ingest new.csv": "ingest('new.csv')",
    "ingest more.csv --domain laptop": "ingest('more.csv', domain='laptop')",
    "run inbox": "run('inbox')",
    "relearn laptop": "relearn('laptop')",
    "assign laptop new.csv --json": "assign('laptop', 'new.csv')",
    "evaluate laptop": "evaluate('laptop')",
    "compare laptop --models lifelong,lda": "compare('laptop', models=['lifelong', 'lda'])",
    "export --format csv --out out": "export(format='csv', out='out')",
    "export --format ltm --out out": "export(format='ltm', out='out')",
    "export --format word2vec --out out": "export(format='word2vec', out='out')",
    "report --out report.html": "report(out='report.html')",
    "kb domains": "domains()",
    "kb topics laptop": "topics('laptop')",
    "kb reviews laptop 1": "reviews('laptop', 1)",
    "kb why laptop 1": "why('laptop', 1)",
    "kb near laptop": "near('laptop')",
    "kb links --json": "links()",
    "kb themes": "themes()",
    "kb themes 物流": "theme('物流')",
    "kb rank 物流 快递 送货": "rank('物流', '快递', '送货')",
    "kb search 客服": "search('客服')",
    "kb similar 物流": "similar('物流')",
    "kb changes": "changes()",
    "kb runs": "runs()",
    "kb sql 'SELECT * FROM topics'": "sql('SELECT * FROM topics')",
    "kb label laptop 1 Speed": "label('laptop', 1, 'Speed')",
    "kb link --must 包装 物流": "link('must', '包装', '物流')",
    "kb unlink 屏幕 电池": "unlink('屏幕', '电池')",
    "kb rename laptop notebook": "rename('laptop', 'notebook')",
    "kb forget laptop": "forget('laptop')",
    "kb vectors": "refresh_vectors()",
    "kb backup backup.db": "backup('backup.db')",
    "kb check": "check()",
}
"""Keyphrases and the neural learners are timed beside their own peers, in their own scripts."""


def commands(folder: Path) -> None:
    real = [save(folder / f"{name}.csv", crawled(name)) for name in NAMES + JD21_NAMES]
    sizes = {"the sample": (sorted(SAMPLE.glob("*.csv")), 150), "36 categories": (real, 1500)}
    for size, (sources, count) in sizes.items():
        base, rows = folder / f"{count}.db", crawled("tv_2")
        lifelong(base, "ingest", *sources)
        lifelong(base, "kb", "vectors")
        lifelong(base, "kb", "link", "--cannot", "屏幕", "电池")
        for name in ("new.csv", "inbox/new.csv"):
            save(folder / name, rows[:count])
        save(folder / "more.csv", rows[-count // 10 :])
        floor = measured(sys.executable, "-c", "import sqlalchemy.orm")
        print(f"{'On ' + size:38}{'command':>10}{'API call':>35}")
        print(f"{'import sqlalchemy.orm':38}{floor}")
        print(f"{'preview new.csv':38}{measured(command(base)[0], 'preview', folder / 'new.csv')}")
        for line, call in CALLS.items():
            costs = []
            script = f"import lifelong; lifelong.KnowledgeBase('copy.db').{call}"
            for words in (
                command(Path("copy.db"), *shlex.split(line)),
                (sys.executable, "-c", script),
            ):
                copied(base)
                (folder / "backup.db").unlink(missing_ok=True)
                costs.append(measured(*words, cwd=folder))
            print(f"{line:38}{costs[0]}  {costs[1]}", flush=True)
        print(f"The report is {(folder / 'report.html').stat().st_size / 1e6:.1f} MB")
