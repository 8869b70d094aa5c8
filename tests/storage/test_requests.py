"""What goes over the wire to an object store, and what happens when that fails."""

import json
import uuid

import pytest

import lochan
from judge import servers
from judge.servers_proxy import Proxy
from lochan.core.errors import LochanError, Unsupported

pytestmark = pytest.mark.integration


@pytest.fixture
def place(place_in):
    found = place_in("s3")
    with Proxy(found.server.endpoint) as found.proxy:
        found.conf |= servers.s3_conf(found.proxy.endpoint)
        yield found


def rows(db, text):
    return [tuple(row.values()) for row in db.sql(text).to_arrow().to_pylist()]


@pytest.mark.parametrize("answer", [None, (500, [], b""), (409, [], b"")])
@pytest.mark.parametrize("arrives", [True, False])
def test_a_conditional_put_whose_answer_is_lost(place, answer, arrives):
    storage, path, failed = place.storage(), f"{place.path}/f", []
    storage.put(f"{place.path}/first", b"")

    def fail_once(request, forward):
        if request.method != "PUT" or failed:
            return forward()
        failed.append(arrives and forward())
        return answer

    place.proxy.rule = fail_once
    assert storage.put_if_absent(path, b"same")
    failed.clear()
    assert not storage.put_if_absent(path, b"same")
    failed.clear()
    version = storage.put_if_version(path, b"next", storage.read_version(path)[1])
    assert storage.read_version(path) == (b"next", version)


def test_a_move_stays_in_the_store_unless_the_file_is_too_large(place, monkeypatch):
    monkeypatch.setattr("lochan.storage.objects._LARGEST_COPY", 50_000)
    storage, sizes = place.storage(), {"large": 50_001, "small": 50_000}
    for name, size in sizes.items():
        storage.put(f"{place.path}/a/{name}", bytes(size))
    place.proxy.requests.clear()
    storage.move_tree(storage.stat(f"{place.path}/a"), f"{place.path}/b")
    puts = [request for request in place.proxy.requests if request.method == "PUT"]
    is_copy = {r.path.rpartition("/")[2]: "x-amz-copy-source" in r.headers for r in puts}
    assert is_copy == {"large": False, "small": True}
    assert {e.name: e.size for e in storage.entries(f"{place.path}/b")} == sizes
    assert storage.names(place.path) == ["b"]


def test_passing_errors_are_retried(place):
    seen = set()

    def slow_down(request, forward):
        if (request.method, request.path) in seen:
            return forward()
        seen.add((request.method, request.path))
        return 503, [], b""

    place.proxy.rule = slow_down
    with place.connect() as db:
        db.sql(f"create table delta.`{place.path}` as select 1 id")
        db.sql(f"update delta.`{place.path}` set id = 2")
        assert rows(db, f"select * from delta.`{place.path}`") == [(2,)]
    assert len(seen) > 10


@pytest.mark.parametrize("refuses", [False, True])
def test_a_store_without_conditional_puts_is_only_read(place, place_in, refuses):
    direct = place_in("s3")
    with direct.connect() as db:
        db.sql(f"create table delta.`{place.path}/t` as select 1 id")
    before = list(direct.storage().walk(place.path))
    stored = {}

    def overwrite(request, forward):
        if "if-none-match" not in request.headers:
            return forward()
        stored[request.path] = request.body
        return (501, [], b"") if refuses else (200, [("etag", '"1"')], b"")

    place.proxy.rule = overwrite
    with place.connect(**{"spark.hadoop.fs.s3a.retry.limit": "0"}) as db:
        assert rows(db, f"select * from delta.`{place.path}/t`") == [(1,)]
        for text in (
            f"insert into delta.`{place.path}/t` values (2)",
            f"create table h using hudi location '{place.path}/h' as select 1 id",
        ):
            with pytest.raises(Unsupported, match="does not honour a put-if-absent"):
                db.sql(text)
    assert all("probe" in path for path in stored)
    assert list(direct.storage().walk(place.path)) == before


def test_only_the_needed_ranges_are_read(place, tmp_path):
    table = f"delta.`{place.path}`"
    requests = place.proxy.requests
    with place.connect() as db:
        columns = "id, xxhash64(id) a, xxhash64(id, 1) b, xxhash64(id, 2) c"
        db.sql(f"create table {table} as select {columns} from range(600000) order by id")
        size = sum(entry.size for entry in place.storage().entries(place.path))
        requests.clear()
        assert rows(db, f"select count(distinct a) from {table} where id < 1000") == [(1000,)]
        assert 0 < sum(request.received for request in requests) < size / 4
        everything = f"select sum(a % 7 + b % 7 + c % 7 + id) from {table}"
        expected = rows(db, everything)
    with place.connect() as db:
        requests.clear()
        assert rows(db, everything) == expected
        assert len(requests) == 1
    small = {"cacheSize": "2m", "cacheDir": str(tmp_path / "small")}
    with place.connect(**{f"spark.lochan.storage.{k}": v for k, v in small.items()}) as db:
        assert rows(db, everything) == expected
    held = sum(path.stat().st_blocks * 512 for path in (tmp_path / "small").rglob("*"))
    assert held < 3 << 20 < size / 4


def test_the_log_is_listed_from_its_last_checkpoint(place):
    requests, storage = place.proxy.requests, place.storage()
    with place.connect() as db:
        interval = "tblproperties ('delta.checkpointInterval' = 2)"
        db.sql(f"create table delta.`{place.path}` (id int) {interval}")
        for number in range(3):
            db.sql(f"insert into delta.`{place.path}` values ({number})")
        # Each spelling of the location is a table that this process has not seen.
        requests.clear()
        assert rows(db, f"select sum(id) from delta.`{place.path.replace('s3a', 's3')}`") == [(3,)]
        assert all("start-after" in one.path for one in requests if "list-type" in one.path)
        storage.put(f"{place.path}/_delta_log/_last_checkpoint", b'{"version": 70}')
        assert rows(db, f"select sum(id) from delta.`{place.path.replace('s3a', 's3n')}`") == [(3,)]
        storage.delete_tree(place.path)
        db.sql(f"create table delta.`{place.path}` as select 9 id")
        assert rows(db, f"select sum(id) from delta.`{place.path.replace('s3a', 's3')}`") == [(9,)]


def test_hadoops_directory_markers_are_no_files(place):
    client, key = servers.s3_client(place.server.endpoint), place.path.split("/", 3)[3]
    with place.connect() as db:
        partitioned = f"using parquet partitioned by (p) location '{place.path}'"
        db.sql(f"create table t {partitioned} as select 1 id, 2 p")
        for marker in ("/", "/p=2/", "/p=3/", "/p=2_$folder$"):
            client.put_object(Bucket=servers.BUCKET, Key=key + marker)
        assert rows(db, f"select * from parquet.`{place.path}`") == [(1, 2)]
        db.sql("insert overwrite t values (3, 4)")
        assert rows(db, "select * from t") == [(3, 4)]
        client.put_object(Bucket=servers.BUCKET, Key=f"{key}-new/")
        db.sql(f"create table u using delta location '{place.path}-new' as select 1 id")


def test_failures_name_the_place_and_no_secret(place, place_in):
    place.proxy.rule = lambda request, _: (
        403,
        [],
        f"<Error><Code>AccessDenied</Code><Echo>{request.headers}</Echo></Error>".encode(),
    )
    with (
        place.connect(**{"spark.hadoop.fs.s3a.session.token": "hunter2"}) as db,
        pytest.raises(
            LochanError, match=f"(?s)AccessDenied.*{place.path}|{place.path}.*AccessDenied"
        ) as denied,
    ):
        db.sql(f"select * from delta.`{place.path}`").to_arrow()
    assert "hunter2" not in str(denied.value)
    with (
        place_in("s3").connect() as db,
        pytest.raises(LochanError, match=r"does not exist|NoSuchBucket"),
    ):
        db.sql("create table delta.`s3a://absent/t` (id int)")


def test_credentials_in_a_writers_options_are_used_and_not_kept(place_in):
    place = place_in("s3")
    secret = {"fs.s3a.secret.key": servers.SECRET_KEY}
    with lochan.spark_session(place.conf | {"spark.hadoop.fs.s3a.secret.key": "wrong"}) as spark:
        for format in ("delta", "hudi", "json"):
            path, name = f"{place.path}/{format}", {"hoodie.table.name": "t"}
            spark.range(3).write.format(format).options(**secret, **name).save(path)
            frame = spark.read.format(format).options(**secret).load(path)
            assert frame.count() == 3
            assert frame.inputFiles()[0].startswith(f"{path}/")
            assert servers.SECRET_KEY not in frame._explain_string(extended=True)
    storage = place.storage()
    files = (entry.path for entry in storage.walk(place.path) if not entry.is_directory)
    assert not any(servers.SECRET_KEY.encode() in storage.read(path) for path in files)


def test_an_acl_that_would_be_ignored_refuses_writes(place):
    storage = place.storage(**{"spark.hadoop.fs.s3a.acl.default": "BucketOwnerFullControl"})
    assert storage.names(place.path) == []
    with pytest.raises(Unsupported, match="ACL"):
        storage.put(f"{place.path}/f", b"")


def test_a_shared_access_signature(place_in):
    place = place_in("azure")

    def storage(token):
        names = {"account.auth.type": "SAS", "sas.fixed.token": token}
        return place.storage(**{f"spark.hadoop.fs.azure.{k}": v for k, v in names.items()})

    assert storage(servers.azure_sas()).put_if_absent(f"{place.path}/f", b"x")
    with pytest.raises(PermissionError) as denied:
        storage(f"{servers.azure_sas()}hunter2").read(f"{place.path}/f")
    assert "hunter2" not in str(denied.value)


def as_oss(request, forward):
    """OSS's documented rule for a put that must not overwrite."""
    assert "if-none-match" not in request.headers
    if request.method == "PUT" and request.headers.get("x-oss-forbid-overwrite") == "true":
        request.headers["if-none-match"] = "*"
    status, headers, body = forward()
    return 409 if status == 412 and request.method == "PUT" else status, headers, body


def as_gcs(request, forward):
    """GCS's XML interface differs from S3's in these headers."""
    request.headers = {
        k.replace("x-goog-meta", "x-amz-meta"): v for k, v in request.headers.items()
    }
    request.headers.pop("authorization", None)
    if request.headers.get("x-goog-if-generation-match") == "0":
        request.headers["if-none-match"] = "*"
    status, headers, body = forward()
    return status, [(k.lower().replace("x-amz-meta", "x-goog-meta"), v) for k, v in headers], body


@pytest.mark.parametrize("scheme", ["oss", "gs"])
def test_stores_that_a_proxy_stands_in_for(place, scheme, monkeypatch):
    for name in ("GCE_METADATA_HOST", "GCE_METADATA_IP"):
        monkeypatch.setenv(name, place.proxy.endpoint.removeprefix("http://"))
    bucket, client = uuid.uuid4().hex, servers.s3_client(place.server.endpoint)
    client.create_bucket(Bucket=bucket)
    resources = [f"arn:aws:s3:::{bucket}", f"arn:aws:s3:::{bucket}/*"]
    rule = {"Effect": "Allow", "Principal": "*", "Action": "s3:*", "Resource": resources}
    client.put_bucket_policy(
        Bucket=bucket, Policy=json.dumps({"Version": "2012-10-17", "Statement": [rule]})
    )
    place.proxy.rule = {"oss": as_oss, "gs": as_gcs}[scheme]
    place.path = f"{scheme}://{bucket}/a b"
    place.conf |= {
        "spark.hadoop.fs.oss.endpoint": place.proxy.endpoint,
        "spark.hadoop.fs.oss.accessKeyId": servers.ACCESS_KEY,
        "spark.hadoop.fs.oss.accessKeySecret": servers.SECRET_KEY,
        "spark.hadoop.fs.gs.storage.root.url": place.proxy.endpoint,
        "spark.hadoop.fs.gs.auth.type": "UNAUTHENTICATED",
    }
    with place.connect() as db:
        for format in ("delta", "hudi"):
            location = f"location '{place.path}/{format}'"
            db.sql(f"create table {format} using {format} {location} as select 1 id")
            db.sql(f"update {format} set id = 2")
            assert rows(db, f"select id from {format}") == [(2,)]
    assert not place.storage().put_if_absent(f"{place.path}/hudi/.hoodie/hoodie.properties", b"")
    assert not any("computeMetadata" in request.path for request in place.proxy.requests)
