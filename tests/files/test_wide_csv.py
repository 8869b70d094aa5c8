"""A wide table is written by another plan than a narrow one."""


def test_each_field_is_written_as_in_a_narrow_table(db, tmp_path):
    values = ["'#a'", "' b,\"c '", "''", "cast(null as string)", "id * 1e7D", "date'2020-01-02'"]
    fields = ['"b,\\"c"', '""', "", "1.0E7", "2020-01-02", "#a"]
    columns = ", ".join(f"{values[i % 6]} as `#{i}`" for i in range(109))
    folder = tmp_path / "wide"
    db.sql(
        f"create table wide using csv options (header true) location '{folder}'"
        f" as select {columns} from range(1, 2)"
    )
    (file,) = folder.glob("*.csv")
    assert file.read_text().splitlines() == [
        ",".join(['"#0"', *(f"#{i}" for i in range(1, 109))]),
        ",".join(['"#a"', *fields * 18]),
    ]
