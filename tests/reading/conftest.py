import csv
import io
import random
from datetime import datetime, timedelta

import pytest

from pipelines.readers import ReadOptions, read_source

CLAUSES = [
    *["电池很耐用", "屏幕显示清晰", "物流第二天就到了", "客服回复太慢", "包装有点破损"],
    *["价格比店里便宜", "安装师傅很专业", "用了三天就坏了", "声音比想象的大", "做工精细没有毛刺"],
    *["颜色和图片一样", "充电的时候发热"],
]


@pytest.fixture
def reviews():
    """Makes model-written records: distinct long texts, each with an id, a rating and a time."""

    def make(count, seed=0):
        chance = random.Random(seed)
        return [
            {
                "id": str(20_000_000_000 + 1_000_000 * seed + 7 * row),
                "text": "，".join(chance.sample(CLAUSES, 3)) + f"。这是第{seed}批第{row}件",
                "rating": chance.randint(1, 5),
                "date": datetime(2024, 1, 13) + timedelta(seconds=chance.randrange(20_000_000)),
            }
            for row in range(count)
        ]

    return make


@pytest.fixture
def as_csv():
    def write(rows, **dialect):
        if rows and isinstance(rows[0], dict):
            rows = [list(rows[0]), *(row.values() for row in rows)]
        stream = io.StringIO()
        csv.writer(stream, **dialect).writerows(rows)
        return stream.getvalue()

    return write


@pytest.fixture
def read(tmp_path, as_csv):
    """Saves bytes, text or rows under a name, and reads them back as one export."""

    def save_and_read(content, name="phones.csv", **options):
        content = as_csv(content) if isinstance(content, list) else content
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        [export] = read_source(path, ReadOptions(**options))
        return export

    return save_and_read
