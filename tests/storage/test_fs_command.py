"""`lochan fs`, on each kind of store."""

import json

import click
import pytest
from click.testing import CliRunner

from lochan import LochanError
from lochan.cli.main import lochan
from lochan.storage.locations import to_uri


@pytest.fixture
def fs(place):
    def run(*words):
        conf = [f"--conf={key}={value}" for key, value in place.conf.items()]
        result = CliRunner().invoke(lochan, ["fs", *map(str, words), *conf], catch_exceptions=False)
        assert result.exit_code == 0, result.output
        return result.stdout_bytes if words[0] == "cat" else json.loads(result.stdout)

    return run


def test_a_tree_goes_there_and_back(fs, place, tmp_path):
    (tmp_path / "in" / "a b%20é").mkdir(parents=True)
    (tmp_path / "in" / "a b%20é" / "data").write_bytes(bytes(range(256)))
    (tmp_path / "in" / "empty").touch()
    (tmp_path / "in" / "link").symlink_to("a b%20é/data")
    fs("cp", "-f", tmp_path / "in", "-t", f"{place.path}/apps/")
    fs("mv", "-s", f"{place.path}/apps/in", "-t", f"{place.path}/moved")
    assert fs("exists", "-p", f"{place.path}/apps/in") is False
    listed = fs("ls", "-p", f"{place.path}/moved", "-q", "[].[pathSuffix, type, length]")
    assert listed == [["a b%20é", "DIRECTORY", 0], ["empty", "FILE", 0], ["link", "FILE", 256]]
    assert fs("cat", "-p", f"{place.path}/moved/link", "--offset", 254, "-l", 9) == b"\xfe\xff"
    fs("cp", "-f", f"{place.path}/moved", "-t", tmp_path / "out")
    assert (tmp_path / "out" / "a b%20é" / "data").read_bytes() == bytes(range(256))
    fs("rmr", "-p", to_uri(f"{place.path}/moved"))
    assert fs("exists", "-p", f"{place.path}/moved") is False


def test_nothing_is_lost_by_mistake(fs, place):
    one, two = f"{place.path}/d/one", f"{place.path}/d/two"
    fs("mkdir", "-p", f"{place.path}/d")
    fs("create", "-p", one, "-d", "1")
    fs("create", "-p", two, "-d", "2")
    for words, cause in [
        (("cp", "-f", one, "-t", two), "already exists"),
        (("mv", "-s", one, "-t", two), "already exists"),
        (("mv", "-s", f"{place.path}/d", "-t", f"{place.path}/d/e"), "is inside"),
        (("create", "-p", two, "-d", "3"), "already exists"),
        (("rm", "-p", f"{place.path}/d"), "not empty"),
        (("cat", "-p", f"{place.path}/d"), "is a directory"),
        (("rm", "-p", f"{place.path}/nope"), "does not exist"),
    ]:
        with pytest.raises(LochanError, match=cause):
            fs(*words)
    assert (fs("cat", "-p", one), fs("cat", "-p", two)) == (b"1", b"2")
    fs("rm", "-p", one)
    assert fs("ls", "-p", f"{place.path}/d", "-q", "[].pathSuffix") == ["two"]


@pytest.mark.parametrize("place", ["local"], indirect=True)
def test_a_bare_path_is_not_emptied_on_this_machine(fs, place):
    fs("create", "-p", f"{place.path}/one", "-d", "1")
    with pytest.raises(LochanError, match=f"give file:{place.path}"):
        fs("rmr", "-p", place.path)


def test_a_move_keeps_empty_directories_and_adds_nothing(fs, place):
    storage = place.storage()
    storage.put(f"{place.path}/a/b/c/file", b"1")
    storage.make_directory(f"{place.path}/a/empty")
    fs("mv", "-s", f"{place.path}/a", "-t", f"{place.path}/new/")
    fs("mv", "-s", f"{place.path}/new/a/b/c/file", "-t", f"{place.path}/new/a/b/c/renamed")
    found = [entry.path.removeprefix(place.path) for entry in storage.walk(place.path)]
    assert found == [f"/new{p}" for p in ("/a/b/c/renamed", "/a/b/c", "/a/b", "/a/empty", "/a", "")]


def test_a_moved_file_leaves_no_checksum_for_the_next_of_its_name(tmp_path):
    for name in ("a", ".a.crc"):
        (tmp_path / name).touch()
    CliRunner().invoke(lochan, ["fs", "mv", "-s", f"{tmp_path}/a", "-t", f"{tmp_path}/b"])
    assert [path.name for path in tmp_path.iterdir()] == ["b"]


@pytest.mark.parametrize("key", ["fs.defaultFS", "spark.hadoop.fs.defaultFS"])
def test_hadoops_settings_count_under_both_names(key, tmp_path):
    (tmp_path / "mine").touch()
    done = CliRunner().invoke(lochan, ["fs", "rm", "-p", f"{tmp_path}/mine", "-c", f"{key}=x://y"])
    assert "storage at x://" in str(done.exception)
    assert (tmp_path / "mine").exists()


def test_verbose_and_colour(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    words = ["fs", "mkdir", "-p", 'a": "b', "--verbose", "-o", "jsonc"]
    piped, shown = (CliRunner().invoke(lochan, words, color=color) for color in (False, True))
    assert piped.stderr == f'a": "b is file:{tmp_path}/a": "b\n'
    assert json.loads(piped.stdout) == {"path": f'file:{tmp_path}/a": "b'}
    value = click.style(json.dumps(f'file:{tmp_path}/a": "b'), "green")
    assert shown.stdout.splitlines()[1] == "  " + click.style('"path"', "blue") + f": {value}"
