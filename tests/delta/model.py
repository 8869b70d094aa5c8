"""Random statements on one Delta table, and in plain Python what each must do to it."""

import random
from collections import Counter
from dataclasses import dataclass

PARTITIONS = ["a", "b c", "x/y", "50%", "k=v&$:", "é", None]
TEXTS = ["", "ant", "bee", "it is", "z" * 40, None]
MODE = "set spark.sql.sources.partitionOverwriteMode = {}"
UNGUARDED = "set spark.databricks.delta.retentionDurationCheck.enabled = false"


@dataclass(frozen=True)
class Layout:
    partitioned: bool
    vectors: bool
    mapped: bool
    feed: bool
    tracked: bool = False  # row tracking, in-commit timestamps and V2 checkpoints

    @classmethod
    def numbered(cls, number):
        return cls(*(bool(number >> bit & 1) for bit in range(5)))


def sql(value):
    return "null" if value is None else f"'{value}'" if isinstance(value, str) else str(value)


def net(changes):
    """How the rows of a change feed, each with its kind last, change the count of each row."""
    counts = Counter()
    for *row, kind in changes:
        counts[tuple(row)] += 1 if kind in ("insert", "update_postimage") else -1
    return {row: count for row, count in counts.items() if count}


class Model:
    """A row is id, n, p, s, and then any added columns. Statements name the table `{t}`."""

    KINDS = (
        *("append", "overwrite", "dynamic_overwrite", "replace_where", "update", "delete"),
        *("merge", "alter", "optimize", "zorder", "purge", "restore", "vacuum", "truncate"),
    )
    WEIGHTS = (5, 1, 1, 2, 4, 4, 5, 3, 2, 1, 1, 2, 1, 0.3)

    def __init__(self, seed, layout):
        self.random, self.layout = random.Random(seed), layout
        self.columns, self.rows = ["id", "n", "p", "s"], []
        self.changes = []  # of the last step; None where they depend on the files
        self.versions = {}  # those that VACUUM has left whole
        self._names = 0

    def create(self):
        layout = self.layout
        properties = {
            "delta.enableDeletionVectors": str(layout.vectors).lower(),
            "delta.enableChangeDataFeed": str(layout.feed).lower(),
            "delta.columnMapping.mode": "name" if layout.mapped else "none",
            "delta.checkpointInterval": "4",
            "delta.enableRowTracking": str(layout.tracked).lower(),
            "delta.enableInCommitTimestamps": str(layout.tracked).lower(),
            "delta.checkpointPolicy": "v2" if layout.tracked else "classic",
        }
        return (
            "create table {t} (id int, n int, p string, s string) using delta"
            + (" partitioned by (p)" if layout.partitioned else "")
            + f" tblproperties ({', '.join(f'{k!r} = {v!r}' for k, v in properties.items())})"
        )

    def step(self, kind=None):
        kind = kind or self.random.choices(self.KINDS, self.WEIGHTS)[0]
        self.changes = []
        return getattr(self, kind)()

    def committed(self, version):
        self.versions[version] = list(self.columns), list(self.rows)

    def append(self):
        return [f"insert into {{t}} {self._replace(lambda row: False, self._new_rows())}"]

    def overwrite(self):
        return [f"insert overwrite {{t}} {self._replace(lambda row: True, self._new_rows())}"]

    def dynamic_overwrite(self):
        new = self._new_rows()
        written = {row[2] for row in new}
        values = self._replace(lambda row: row[2] in written or not self.layout.partitioned, new)
        return [MODE.format("dynamic"), f"insert overwrite {{t}} {values}", MODE.format("static")]

    def replace_where(self):
        new = []
        while not new:
            text, holds = self._condition()
            if " % " not in text:  # Spark takes no arithmetic there
                new = list(filter(holds, self._new_rows()))
        return [f"insert into {{t}} replace where {text} {self._replace(holds, new)}"]

    def delete(self):
        text, holds = self._condition()
        self._replace(holds, [])
        return [f"delete from {{t}} where {text}"]

    def truncate(self):
        self._replace(lambda row: True, [])
        return ["delete from {t}"]

    def update(self):
        text, holds = self._condition()
        place = self.random.randrange(1, len(self.columns))
        value = self._new_row()[place]
        self._apply(lambda row: _with(row, place, value) if holds(row) else KEEP)
        return [f"update {{t}} set {self.columns[place]} = {sql(value)} where {text}"]

    def merge(self):
        deletes, updates, inserts, prunes = (self.random.random() < p for p in (0.5, 0.8, 0.7, 0.3))
        inserts = inserts or not (deletes or updates or prunes)
        if evolves := inserts and self.random.random() < 0.2:
            self._add_column()
        source = {row[0]: row for row in self._new_rows()}

        def outcome(row):
            match = source.get(row[0])
            if match is None:
                return None if prunes and row[0] % 5 == 0 else KEEP
            return None if deletes and row[0] % 3 == 0 else match if updates else KEEP

        known = {row[0] for row in self.rows}
        self._apply(outcome)
        self._replace(
            lambda row: False, [r for r in source.values() if r[0] not in known] * inserts
        )
        types = ["int", "int", "string", "string"] + ["int"] * (len(self.columns) - 4)
        typed = (
            f"cast(col{place + 1} as {kind}) {name}"
            for place, (kind, name) in enumerate(zip(types, self.columns, strict=True))
        )
        return [
            f"set spark.databricks.delta.schema.autoMerge.enabled = {str(evolves).lower()}",
            f"merge into {{t}} t using (select {', '.join(typed)} from {_values(source.values())})"
            " u on t.id = u.id"
            + " when matched and t.id % 3 = 0 then delete" * deletes
            + " when matched then update set *" * updates
            + " when not matched then insert *" * inserts
            + " when not matched by source and t.id % 5 = 0 then delete" * prunes,
        ]

    def alter(self):
        choices = ["add", "property", *["rename", "drop"] * self.layout.mapped]
        choice, self._names = self.random.choice(choices), self._names + 1
        if choice == "property":
            vectors = str(self.layout.vectors and self.random.random() < 0.5).lower()
            changed = f"'note' = '{self._names}', 'delta.enableDeletionVectors' = '{vectors}'"
            return [f"alter table {{t}} set tblproperties ({changed})"]
        if choice == "rename":
            place = self.random.randrange(1, len(self.columns))
            old, self.columns[place] = self.columns[place], f"r{self._names}"
            return [f"alter table {{t}} rename column {old} to {self.columns[place]}"]
        if choice == "drop" and len(self.columns) > 4:
            self.rows = [row[:-1] for row in self.rows]
            return [f"alter table {{t}} drop column {self.columns.pop()}"]
        self._add_column()
        return [f"alter table {{t}} add column {self.columns[-1]} int"]

    def optimize(self):
        some = self.layout.partitioned and self.random.random() < 0.3
        return ["optimize {t}" + f" where {self.columns[2]} >= 'b'" * some]

    def zorder(self):
        return [f"optimize {{t}} zorder by (id, {self.columns[3]})"]

    def purge(self):
        return ["reorg table {t} apply (purge)"]

    def restore(self):
        older = sorted(self.versions)[:-1]
        if not older:
            return self.append()
        version = self.random.choice(older)
        self.columns, self.rows = map(list, self.versions[version])
        self.changes = None
        return [f"restore table {{t}} to version as of {version}"]

    def vacuum(self):
        self.versions = {}
        return [UNGUARDED, "vacuum {t} retain 0 hours"]

    def _add_column(self):
        """The name of a dropped column comes back, and its values must not."""
        self.columns.append(f"c{len(self.columns)}")
        self.rows = [(*row, None) for row in self.rows]

    def _new_row(self):
        pick = self.random.choice
        numbers = [pick([None, *range(-3, 8)]) for _ in self.columns[3:]]
        return self.random.randrange(24), numbers[0], pick(PARTITIONS), pick(TEXTS), *numbers[1:]

    def _new_rows(self):
        return [self._new_row() for _ in range(self.random.randint(2, 9))]

    def _condition(self):
        """As SQL, and as a function that says whether it is true of a row."""
        _, n, p, s, *_ = self.columns
        key, _, part, text, *_ = self._new_row()
        return self.random.choice(
            [
                (f"id < {key}", lambda row: row[0] < key),
                (f"id % 3 = {key % 3}", lambda row: row[0] % 3 == key % 3),
                (f"{n} > {key % 6}", lambda row: row[1] is not None and row[1] > key % 6),
                (f"{p} <=> {sql(part)}", lambda row: row[2] == part),
                (f"{p} > 'b' and id >= {key}", lambda row: (row[2] or "") > "b" and row[0] >= key),
                (f"{s} <=> {sql(text)} or {n} is null", lambda r: r[3] == text or r[1] is None),
            ]
        )

    def _replace(self, goes, new):
        self._apply(lambda row: None if goes(row) else KEEP)
        self.rows += new
        self.changes += [(*row, "insert") for row in new]
        return _values(new)

    def _apply(self, outcome):
        """`outcome` gives a row's new values, None to delete it, or KEEP."""
        rows = []
        for row in self.rows:
            new = outcome(row)
            if new is None:
                self.changes.append((*row, "delete"))
            elif new is KEEP:
                rows.append(row)
            else:
                self.changes += [(*row, "update_preimage"), (*new, "update_postimage")]
                rows.append(new)
        self.rows = rows


KEEP = object()


def _with(row, place, value):
    return (*row[:place], value, *row[place + 1 :])


def _values(rows):
    return "values " + ", ".join(f"({', '.join(map(sql, row))})" for row in rows)
