"""Seeded statements for a Hudi table, with a model of the rows that they leave."""

from datetime import UTC, datetime, timedelta
from decimal import Decimal
from random import Random

from lochan.tables.hudi.schema import META_COLUMNS

COLUMNS = """id int, ts bigint, n int, price decimal(12,3), moment timestamp, list array<int>,
    dict map<string,int>, pair struct<a:decimal(20,2),b:string>, p string"""
KEYS = range(12)
_EPOCH = datetime(2021, 3, 14, tzinfo=UTC)


class Model:
    """Each row's values follow from its key, its ordering value and two numbers."""

    def __init__(self, seed):
        self.random = Random(seed)
        self.state = {}  # key: (ts, n, the number behind the other columns)

    def rows(self):
        return [_row(key, *self.state[key]) for key in sorted(self.state)]

    def statement(self):
        choices = [self.upsert] * 4 + [self.delete, self.update, self.merge, self.overwrite]
        return self.random.choice(choices)()

    def upsert(self):
        batch = self._batch(KEYS)
        for key, new in batch.items():
            if new[0] >= self.state.get(key, new)[0]:
                self.state[key] = new
        return f"insert into t {_query(batch)}"

    def delete(self):
        keys = self.random.sample(KEYS, 3)
        self.state = {key: row for key, row in self.state.items() if key not in keys}
        return f"delete from t where id in {tuple(keys)}"

    def update(self):
        keys = self.random.sample(KEYS, 3)
        for key in self.state.keys() & keys:
            ts, n, number = self.state[key]
            self.state[key] = ts + 1, n + 1, number
        return f"update t set ts = ts + 1, n = n + 1 where id in {tuple(keys)}"

    def merge(self):
        batch = self._batch(KEYS)
        for key, new in batch.items():
            if key not in self.state or new[0] > self.state[key][0]:
                self.state[key] = new
        return f"""merge into t using ({_query(batch)}) s on t.id = s.id
            when matched and s.ts > t.ts then update set * when not matched then insert *"""

    def overwrite(self):
        partition = self.random.randrange(3)
        batch = self._batch(KEYS[partition::3])
        self.state = {key: row for key, row in self.state.items() if key % 3 != partition} | batch
        rows = f"select id, ts, n, price, moment, list, dict, pair from ({_query(batch)})"
        return f"insert overwrite t partition (p = 'p{partition}') {rows}"

    def _batch(self, keys):
        draw = self.random.randrange
        return {key: (draw(1, 9), 0, draw(10**6)) for key in self.random.sample(keys, draw(1, 5))}


def stored_rows(result):
    return sorted(
        tuple(row.values()) for row in result.drop_columns(list(META_COLUMNS)).to_pylist()
    )


def _row(key, ts, n, number):
    moment = _EPOCH + timedelta(microseconds=number * 100_001)
    pair = {"a": Decimal(-number) / 100, "b": f"é{number}"}
    nested = ([number, key], [("k", number)], pair) if number % 4 else (None, None, None)
    return (key, ts, n, Decimal(number) / 1000, moment, *nested, f"p{key % 3}")


def _query(batch):
    values = ", ".join(str((key, *row)) for key, row in batch.items())
    start = int(_EPOCH.timestamp()) * 10**6
    pair = "named_struct('a', cast(-x * 0.01 as decimal(20,2)), 'b', concat('é', x))"
    return f"""select id, cast(ts as bigint) ts, n, cast(x * 0.001 as decimal(12,3)) price,
        timestamp_micros({start}L + x * 100001L) moment,
        if(x % 4 = 0, null, array(x, id)) list, if(x % 4 = 0, null, map('k', x)) dict,
        if(x % 4 = 0, null, {pair}) pair, concat('p', id % 3) p
        from values {values} v(id, ts, n, x)"""
