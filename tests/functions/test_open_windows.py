"""Over long frames some aggregates are running sums, which must agree with the plain aggregate."""

import pytest

ROWS = "(select id, if(id % 11 = 0, null, 1e9 + id * id % 4001) x from range(6000))"


@pytest.mark.parametrize("function", ["approx_count_distinct", "skewness", "kurtosis"])
@pytest.mark.parametrize(
    ("frame", "members"),
    [
        ("unbounded preceding and current row", "id <= 3500"),
        ("2 following and unbounded following", "id >= 3502"),
    ],
)
def test_a_frame_gives_what_its_rows_give(db, function, frame, members):
    windowed = f"select id, {function}(x) over (order by id rows between {frame}) y from {ROWS}"
    [(found,)] = db.sql(f"select y from ({windowed}) where id = 3500").rows()
    [(plain,)] = db.sql(f"select {function}(x) from {ROWS} where {members}").rows()
    assert found == pytest.approx(plain, abs=1e-7)
