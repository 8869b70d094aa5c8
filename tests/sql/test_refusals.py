import random
from pathlib import Path

import pytest

from lochan.core.errors import LochanError, ParseError, Unsupported
from lochan.sql.cursor import MAX_CHAIN, MAX_CHARACTERS, MAX_NESTING
from lochan.sql.lexer import scan
from lochan.sql.parser import parse_expression, parse_statement

VALID = Path(__file__).with_name("valid.sql").read_text().splitlines()[1:]


def test_valid_statements_parse():
    for text in VALID:
        parse_statement(text)


def test_mutated_statements_give_a_plan_or_an_error():
    rng = random.Random(1)
    statements = [[text[start:end] for _, start, end in scan(text)] for text in VALID]
    junk = ["'", "`", "/*", "\\", "é", "1e999999999999", "9" * 5000, "(", ")", "``", "''", "\0"]
    parsed = 0
    for _ in range(10_000):
        tokens = list(rng.choice(statements))
        for _ in range(rng.randint(1, 3)):
            start = rng.randint(0, len(tokens))
            inserted = rng.sample(rng.choice([junk, *rng.sample(statements, 5)]), rng.randint(0, 1))
            tokens[start : start + rng.choice([0, 1, 1, 2, 99])] = inserted
        try:
            parse_statement(" ".join(tokens))
            parsed += 1
        except LochanError:
            pass
    assert 500 < parsed < 9_500


def test_an_error_shows_its_place():
    with pytest.raises(ParseError) as caught:
        parse_statement("select 1,\n\t2,,3\nfrom t")
    assert caught.value.message.endswith("(line 2, column 4)\n 2,,3\n   ^")


def test_an_error_in_a_long_line_is_short():
    with pytest.raises(ParseError) as caught:
        parse_statement("select " + "1, " * 10_000 + ",2" + ", 1" * 10_000)
    *_, line, caret = caught.value.message.splitlines()
    assert len(line) < 200
    assert line[caret.index("^") :].startswith(",2")


@pytest.mark.parametrize(
    ("text", "error_class"),
    [
        ("-- nothing", "PARSE_EMPTY_STATEMENT"),
        ("select 1,,2", "PARSE_SYNTAX_ERROR"),
        ("select 1; select 2", "PARSE_SYNTAX_ERROR"),
        ("select 'a", "PARSE_SYNTAX_ERROR"),
        ("select (1 as a)", "PARSE_SYNTAX_ERROR"),
        ("select a > > 1", "PARSE_SYNTAX_ERROR"),
        ("delete from t where", "PARSE_SYNTAX_ERROR"),
        ("delete from t limit 1", "PARSE_SYNTAX_ERROR"),
        ("create table t (a int) comment 'c' using delta", "PARSE_SYNTAX_ERROR"),
        ("select 1 /* a /* b */", "UNCLOSED_BRACKETED_COMMENT"),
        ("select '\udcff'", "INVALID_UTF8_STRING"),
        ("select * from a-b", "INVALID_IDENTIFIER"),
        ("select é", "INVALID_IDENTIFIER"),
        ("select 128Y", "INVALID_NUMERIC_LITERAL_RANGE"),
        ("select 1e39F", "INVALID_NUMERIC_LITERAL_RANGE"),
        ("select " + "9" * 39, "DECIMAL_PRECISION_EXCEEDS_MAX_PRECISION"),
        ("select x'zz'", "INVALID_TYPED_LITERAL"),
        ("select int '1'", "UNSUPPORTED_TYPED_LITERAL"),
        ("select interval 1.5 day", "INVALID_INTERVAL_FORMAT"),
        ("select interval '1-12' year to month", "INVALID_INTERVAL_FORMAT"),
        ("select a::text", "UNSUPPORTED_DATATYPE"),
        ("select a::varchar", "DATATYPE_MISSING_SIZE"),
        ("select a::map", "INCOMPLETE_TYPE_DEFINITION.MAP"),
        ("with a as (table t), a as (table t) table a", "DUPLICATED_CTE_NAMES"),
        ("from t natural cross join u", "INCOMPATIBLE_JOIN_TYPES"),
        ("create table t tblproperties (a = 1, a = 2)", "DUPLICATE_KEY"),
        ("create table t location 'a' location 'b'", "DUPLICATE_CLAUSES"),
        ("truncate table t partition (a)", "INVALID_SQL_SYNTAX.EMPTY_PARTITION_VALUE"),
        ("merge into t using u on a", "MERGE_WITHOUT_WHEN"),
        (
            "merge into t using u on a" + " when matched then delete" * 2,
            "NON_LAST_MATCHED_CLAUSE_OMIT_CONDITION",
        ),
        ("set a b", "INVALID_SET_SYNTAX"),
    ],
)
def test_invalid_text(text, error_class):
    with pytest.raises(ParseError) as caught:
        parse_statement(text)
    assert caught.value.error_class == error_class


@pytest.mark.parametrize(
    ("text", "feature"),
    [
        ("select transform(a) using 'cat' from t", "TRANSFORM"),
        ("select a collate unicode", "collations"),
        ("table t |> select a", "pipe"),
        ("create table t (a int) clustered by (a) into 2 buckets", "bucketed"),
        ("create table t (a int) row format serde 'x'", "ROW FORMAT"),
        ("create table t (a int) stored as orc", "STORED AS ORC"),
        ("create table t (a date) partitioned by (days(a))", "transform"),
        ("create table t (a int default :x)", "parameter markers"),
        ("create temporary function f as 'x'", "CREATE FUNCTION"),
        ("with t as (select 1) delete from t", "WITH query"),
        ("begin select 1; end", "scripting"),
    ],
)
def test_what_has_no_plan_is_refused_by_name(text, feature):
    with pytest.raises(Unsupported, match=feature):
        parse_statement(text)


@pytest.mark.parametrize(
    ("prefix", "opening", "middle", "closing"),
    [
        ("select ", "(", "a", ")"),
        ("select ", "not ", "a", ""),
        ("select ", "- ", "a", ""),
        ("select ", "a[", "a", "]"),
        ("select ", "trim(a from ", "a", ")"),
        ("select ", "f() over (order by ", "a", ")"),
        ("select ", "a=a|a^a&a<<a+a*f(", "a", ")"),
        ("select a::", "struct<a:", "int", ">"),
        ("select 1 group by ", "grouping sets (", "a", ")"),
        ("from ", "(", "t", ")"),
        ("", "select * from t join (", "table t", ")"),
        ("", "with t as (", "table t", ") table t"),
        ("", "explain ", "table t", ""),
    ],
)
def test_nesting_has_a_limit(prefix, opening, middle, closing):
    def nested(depth):
        return prefix + opening * depth + middle + closing * depth

    parse_statement(nested(MAX_NESTING - 2))
    with pytest.raises(ParseError, match="nests more than"):
        parse_statement(nested(MAX_NESTING + 1))


@pytest.mark.parametrize("link", [" + a", "[1]", " union select a", " join t", ", t"])
def test_chains_have_a_limit(link):
    start = "select a from t" if link.endswith("t") else "select a"
    parse_statement(start + link * MAX_CHAIN)
    with pytest.raises(ParseError, match="chains more than"):
        parse_statement(start + link * (MAX_CHAIN + 1))


def test_chains_add_up_only_inside_each_other():
    tail = " + a" * (MAX_CHAIN - 1)
    parse_statement(f"select a{tail}, a{tail} union select a{tail}")
    with pytest.raises(ParseError, match="chains more than"):
        parse_statement(f"select (a{tail}){tail}")


@pytest.mark.parametrize(
    "text",
    [
        "select " + "case " * 40 + "a" + " when 1 then 1 when 2 then 2 end" * 40,
        "select " + "(" * 40 + "a" + " like any (b, c))" * 40,
        "select 1 group by cube(a" + ", a" * 40 + ")",
    ],
    ids=["case", "like", "cube"],
)
def test_plans_of_exponential_size_are_refused(text):
    with pytest.raises(ParseError, match="FAILED_TO_PARSE_TOO_COMPLEX"):
        parse_statement(text)


def test_size_has_a_limit():
    with pytest.raises(ParseError, match="STATEMENT_TOO_LARGE"):
        parse_statement("select 1" + " " * MAX_CHARACTERS)


def test_lists_and_conditions_may_be_long():
    insert = parse_statement("insert into t values (0, 'a')" + ", (1, 'b')" * 20_000)
    assert len(insert.query.rows) == 20_001
    condition, depth = parse_expression(" or ".join(["a"] * 2**14)), 0
    while hasattr(condition, "arguments"):
        condition, depth = condition.arguments[0], depth + 1
    assert depth == 14
