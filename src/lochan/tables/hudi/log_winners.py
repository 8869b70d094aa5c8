"""The plan that decides, for each key in a slice's logs, which record wins."""

from collections.abc import Sequence

from lochan.core import types as t
from lochan.plan import build, dialect, typed
from lochan.plan import operators as op
from lochan.plan.typed import AggregateCall, Column, Expression
from lochan.tables.hudi.merge_rules import MergeRules


def outcomes(entries: op.Operator, rules: MergeRules, are_whole: bool) -> op.Operator:
    """For each key whose logs beat the base file, in order: its slice, its base row's
    position, the key, whether it is deleted, the winner's ordinal, and each pattern's source.

    `entries` has an ordinal, slice, key, whether it deletes, its base row's position, its own and
    that row's ordering values, and for each pattern of columns a 1 if it has them.
    """
    width = len(rules.ordering)
    ordinal, number, key, deletes, position, *rest = entries.output
    ordering, has = rest[: 2 * width], rest[2 * width :]
    sources = [build.native(t.LONG, "if($0 = 1, $1, NULL)", flag, ordinal) for flag in has]
    parts = [ordinal, deletes, _comparable(ordering[:width]), *sources]
    stored = _comparable(ordering[width:])
    groups = [("slice", number), ("position", position), ("key", key)]
    named = [("entry", _as_row(parts)), ("base", stored)]
    winners = _winners(op.project(entries, [*groups, *named]), rules, are_whole)
    number, position, key, base, entry = winners.output
    winner, is_delete, value, *origins = _fields(entry)
    loses: list[Expression] = [typed.FALSE]
    if rules.base_can_win and width:
        loses = [build.native(t.BOOLEAN, "$0 > $1", base, value)]
        loses += [build.negate(is_delete)] * rules.forgets_deletes
    kept = op.where(winners, build.negate(build.is_true(build.all_of(loses))))
    named = [("value", part) for part in (is_delete, winner, *origins)]
    result = op.project(kept, [number, position, key, *named])
    order = (number, position, result.output[4])
    return op.Sort(result.output, result, tuple(map(typed.SortKey, order)))


def _winners(entries: op.Operator, rules: MergeRules, are_whole: bool) -> op.Operator:
    """From a slice, position, key, entry and base ordering value, for each entry:
    the same for each key, but with its base ordering value before its merged entry.
    """
    *group, entry, base = entries.output
    state = entry.type
    assert isinstance(state, t.StructType)
    keys = [("group", column) for column in group]
    stored = ("base", AggregateCall(base.type, True, "any_value", (base,)))

    def folded(rows: op.Operator) -> op.Operator:
        history = AggregateCall(t.ArrayType(state), False, "list", (entry,))
        found = op.aggregate(rows, keys, [stored, ("all", history)])
        fold = f"list_reduce(list_sort($0), lambda a, b: {_step(state, rules)})"
        merged = ("entry", build.native(state, fold, found.output[4]))
        return op.project(found, [*found.output[:4], merged])

    if not are_whole:
        return folded(entries)
    # Folding is slow. Where a key has only records, the highest wins, and then the last.
    ordinal, deletes, value, _ = _fields(entry)
    rank = _as_row([value, ordinal, deletes])
    is_odd = build.any_of([deletes, *[build.is_null(value)] * bool(rules.ordering)])
    calls = [AggregateCall(rank.type, False, "max", (rank,))]
    calls += [build.count_rows(), build.count_rows(is_odd)]
    found = op.aggregate(entries, keys, [stored, *(("value", call) for call in calls)])
    name = f"keys{typed.new_id()}"
    plain, odd = (
        op.Stored(tuple(typed.column_for(c.field) for c in found.output), name) for _ in "ab"
    )
    is_plain = "$0 = 1 OR $1 = 0"
    value, ordinal, deletes = _fields(plain.output[4])
    best = ("entry", _as_row([ordinal, deletes, value, ordinal]))
    quick = op.where(plain, build.native(t.BOOLEAN, is_plain, *plain.output[5:]))
    same = [build.compare("<=>", *pair) for pair in zip(group, odd.output, strict=False)]
    rest = op.where(odd, build.native(t.BOOLEAN, f"NOT ({is_plain})", *odd.output[5:]))
    both = op.union_all(
        [
            op.project(quick, [*plain.output[:4], best]),
            folded(op.join(entries, rest, "semi", build.all_of(same))),
        ]
    )
    return op.With(both.output, name, found, both)


def _step(state: t.StructType, rules: MergeRules) -> str:
    """SQL that merges the entry `b` into `a`, which is what the earlier ones came to."""
    a, b = (
        [dialect.struct_field(name, state, index) for index in range(len(state.fields))]
        for name in "ab"
    )
    stays = f"coalesce({a[2]} > {b[2]}, FALSE)"
    if rules.forgets_deletes:
        stays = f"{stays} AND NOT {a[1]}"
    else:
        stays = f"{stays} OR ({a[1]} AND {b[1]} AND {a[2]} IS NULL)"

    def over(winner: list[str], loser: list[str]) -> str:
        sources = (
            f"coalesce({ours}, if({loser[1]}, NULL, {theirs}))"
            for ours, theirs in zip(winner[3:], loser[3:], strict=True)
        )
        return dialect.struct_pack(state, [*winner[:3], *sources])

    return f"CASE WHEN {stays} THEN {over(a, b)} ELSE {over(b, a)} END"


def _comparable(values: Sequence[Column]) -> Expression:
    """The ordering values as one, which is NULL if any of them is."""
    if len(values) <= 1:
        return values[0] if values else typed.literal(None, t.INT)
    row, unknown = _as_row(values), build.any_of(map(build.is_null, values))
    return build.case([(unknown, typed.literal(None, row.type))], row)


def _as_row(values: Sequence[Expression]) -> Expression:
    fields = (t.StructField(f"f{index}", value.type) for index, value in enumerate(values))
    struct = t.StructType(tuple(fields))
    template = dialect.struct_pack(struct, [f"${index}" for index in range(len(values))])
    return build.native(struct, template, *values)


def _fields(row: Expression) -> list[Expression]:
    assert isinstance(row.type, t.StructType)
    return [
        build.native(field.type, dialect.struct_field("$0", row.type, index), row)
        for index, field in enumerate(row.type.fields)
    ]
