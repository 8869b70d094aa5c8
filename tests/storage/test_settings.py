"""Locations, credentials and secrets. Clients are built, and reach nothing beyond loopback."""

import os

import pytest

from judge.servers_proxy import Proxy
from lochan.core.errors import LochanError
from lochan.core.settings import Options, Settings
from lochan.storage import aws, clouds, hadoop
from lochan.storage.locations import canonical, resolve, storage_for

SECRET = "hunter2/sEcReT+key"
KEYS = {"fs.s3a.access.key": "id", "fs.s3a.secret.key": SECRET}
ROLE = """<{0}Response><{0}Result><Credentials><AccessKeyId>role</AccessKeyId>
<SecretAccessKey>s</SecretAccessKey><SessionToken>t</SessionToken>
<Expiration>2999-01-01T00:00:00Z</Expiration></Credentials></{0}Result></{0}Response>"""


@pytest.fixture(autouse=True)
def alone(monkeypatch, tmp_path):
    for name in list(os.environ):
        if name.startswith(("AWS_", "AZURE_", "GOOGLE_", "HADOOP_", "OSS_", "ALIBABA_")):
            monkeypatch.delenv(name)
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("AWS_EC2_METADATA_DISABLED", "true")
    monkeypatch.setattr("pyarrow.fs.resolve_s3_region", lambda bucket: f"region-of-{bucket}")


@pytest.fixture
def sts():
    with Proxy("http://127.0.0.1:0") as mock:

        def answer(request, _):
            action = request.body.decode().partition("Action=")[2].partition("&")[0]
            mock.asked = request.body.decode()
            return 200, [], ROLE.format(action).encode()

        mock.rule = answer
        yield mock


def s3(conf, bucket="b"):
    config, provider = aws.client_config(aws.bucket_settings(conf, "s3a", bucket), bucket)
    return config, provider and provider()


@pytest.mark.parametrize(
    ("location", "default", "expected"),
    [
        ("S3A://b//x/./y/../z/", "file:///", "s3a://b/x/z"),
        ("s3://b/", "file:///", "s3://b"),
        ("gs://b/a%20b?c#d", "file:///", "gs://b/a%20b?c#d"),
        ("/x", "hdfs://nn:9000/", "hdfs://nn:9000/x"),
        ("x", "hdfs://nn", "hdfs://nn/user/ann/x"),
        ("hdfs:///x", "hdfs://nn", "hdfs://nn/x"),
        ("hdfs:/x", "hdfs://nn", "hdfs://nn/x"),
        ("file:///x", "hdfs://nn", "/x"),
    ],
)
def test_locations(location, default, expected, monkeypatch):
    monkeypatch.setenv("HADOOP_USER_NAME", "ann")
    assert resolve(location, Settings({"spark.hadoop.fs.defaultFS": default})) == expected


def test_one_place_by_several_names():
    assert canonical("s3a://b/X") == canonical("s3n://b/X") != canonical("s3://b/x")
    assert canonical("hdfs://NN:8020/x") == canonical("hdfs://nn/x") != canonical("hdfs://nn:1/x")


def test_site_files_come_first(tmp_path, monkeypatch):
    values = {"fs.defaultFS": "hdfs://${name}", "name": "${env.CLUSTER}", "fs.a": "1", "fs.b": "1"}
    entries = (
        f"<property><name>{k}</name><value> {v} </value></property>" for k, v in values.items()
    )
    (tmp_path / "core-site.xml").write_text(f"<configuration>{''.join(entries)}</configuration>")
    monkeypatch.setenv("HADOOP_CONF_DIR", str(tmp_path))
    monkeypatch.setenv("CLUSTER", "nn")
    assert resolve("/x", Settings()) == "hdfs://nn/x"
    conf = hadoop.configuration(Settings({"fs.b": "3", "spark.hadoop.fs.b": "2"}))
    assert (conf["fs.a"], conf["fs.b"]) == ("1", "3")


def test_s3_settings(monkeypatch):
    monkeypatch.setenv("AWS_SESSION_TOKEN", "of another key")
    conf = KEYS | {
        "fs.s3a.bucket.own.access.key": "own",
        "fs.s3a.bucket.own.endpoint": "s3.eu-west-1.amazonaws.com",
        "fs.s3a.server-side-encryption-algorithm": "SSE-KMS",
        "fs.s3a.server-side-encryption.key": "arn",
    }
    config, keys = s3(conf)
    assert (config["region"], keys["access_key_id"], keys["token"]) == ("region-of-b", "id", None)
    assert "endpoint" not in config
    config, keys = s3(conf, "own")
    assert (config["region"], keys["access_key_id"]) == ("eu-west-1", "own")
    assert config["endpoint"] == "https://own.s3.eu-west-1.amazonaws.com"
    assert (config["server_side_encryption"], config["sse_kms_key_id"]) == ("aws:kms", "arn")


def test_the_aws_chain(tmp_path, monkeypatch, sts):
    with pytest.raises(LochanError, match="no AWS credentials"):
        s3({})
    (tmp_path / ".aws").mkdir()
    profile = "[p]\naws_access_key_id = profile\naws_secret_access_key = s"
    (tmp_path / ".aws/credentials").write_text(profile)
    monkeypatch.setenv("AWS_PROFILE", "p")
    assert s3({})[1]["access_key_id"] == "profile"
    (tmp_path / ".aws/config").write_text("[profile p]\nendpoint_url = http://127.0.0.1:9")
    assert s3({})[0]["endpoint"] == "http://127.0.0.1:9"
    monkeypatch.delenv("AWS_PROFILE")

    (tmp_path / "token").write_text("the-identity")
    monkeypatch.setenv("AWS_ENDPOINT_URL_STS", sts.endpoint)
    monkeypatch.setenv("AWS_WEB_IDENTITY_TOKEN_FILE", str(tmp_path / "token"))
    monkeypatch.setenv("AWS_ROLE_ARN", "arn:aws:iam::123456789012:role/r")
    assert s3({})[1]["token"] == "t"
    assert "the-identity" in sts.asked

    monkeypatch.setenv("AWS_ACCESS_KEY_ID", "variable")
    monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", "s")
    assert s3({})[1]["access_key_id"] == "variable"
    role = {
        "fs.s3a.aws.credentials.provider": "a.AssumedRoleCredentialProvider",
        "fs.s3a.assumed.role.arn": "arn:aws:iam::123456789012:role/other",
        "fs.s3a.assumed.role.sts.endpoint": sts.endpoint,
    }
    assert s3(role)[1]["access_key_id"] == "role"
    assert "other" in sts.asked


def test_azure_settings():
    host = "acct.dfs.core.windows.net"
    conf = {
        f"fs.azure.account.auth.type.{host}": "OAuth",
        "fs.azure.account.oauth.provider.type": "a.ClientCredsTokenProvider",
        f"fs.azure.account.oauth2.client.id.{host}": "id",
        "fs.azure.account.oauth2.client.secret": SECRET,
        "fs.azure.account.oauth2.client.endpoint": "https://login.example/tenant/oauth2/token",
    }
    config = clouds.azure_config(Options(conf), "abfss", f"c@{host}")
    assert {key: value for key, value in config.items() if value} == {
        "account_name": "acct",
        "endpoint": "https://acct.blob.core.windows.net",
        "client_id": "id",
        "client_secret": SECRET,
        "authority_host": "https://login.example",
        "tenant_id": "tenant",
    }


def test_oss_and_gcs_settings():
    conf = {"endpoint": "oss-cn-x.aliyuncs.com", "accessKeyId": "id", "accessKeySecret": SECRET}
    config, _ = clouds.oss_config(Options({f"fs.oss.{k}": v for k, v in conf.items()}), "b")
    assert (config["endpoint"], config["region"]) == ("https://b.oss-cn-x.aliyuncs.com", "oss-cn-x")
    conf = Options({"google.cloud.auth.service.account.json.keyfile": "/key.json"})
    assert clouds.gcs_config(conf)["service_account"] == "/key.json"


@pytest.mark.parametrize(
    ("root", "conf", "reason"),
    [
        ("s3a://b", KEYS | {"fs.s3a.encryption.algorithm": "CSE-KMS"}, "CSE-KMS"),
        ("s3a://b", {"fs.s3a.secret.key": SECRET}, "must be set together"),
        ("s3a://b", KEYS | {"fs.s3a.endpoint": "http://a:hunter2@127.0.0.1"}, "credentials"),
        ("abfss://c@a.dfs.example", {"fs.azure.account.key": SECRET}, "not valid"),
        ("abfss://c@a.dfs.example", {"fs.azure.account.auth.type": "Custom"}, "auth.type=custom"),
        ("abfss://c", {}, "CONTAINER@ACCOUNT"),
        ("oss://b", {}, "fs.oss.endpoint"),
        ("hdfs:///x", {}, "HOST:PORT"),
        ("ftp://host", {}, "ftp://"),
    ],
)
def test_refused_settings(root, conf, reason):
    with pytest.raises(LochanError, match=reason) as refusal:
        storage_for(root, Settings(conf))
    assert "hunter2" not in str(refusal.value)


@pytest.mark.parametrize(
    "text",
    [
        "select * from delta.`s3a://id:{}@b/t`",
        "select * from nothing.`s3a://id:{}@b/t`",
        "create table u (id int) using delta location 's3a://id:{}@b/t'",
        "create table u (id int) using delta location 's3a://id:{}@b/t' nonsense",
        "create database d location 's3a://id:{}@b/t'",
        "create table u (id int) using parquet options ('fs.s3a.secret.key' '{}')",
        "create table u (id int) using delta tblproperties ('source' = 's3a://id:{}@b/t')",
        "alter table t set tblproperties ('spark.hadoop.fs.azure.account.key' = '{}')",
        "create database d with dbproperties ('fs.oss.accessKeySecret' = '{}')",
    ],
)
def test_a_secret_is_neither_stored_nor_shown(db, tmp_path, text):
    db.sql("create table t (id int) using delta")
    with pytest.raises(LochanError) as refusal:
        db.sql(text.format(SECRET)).to_arrow()
    assert "hunter2" not in str(refusal.value)
    assert "sEcReT" not in str(refusal.value)
    assert not any(b"hunter2" in p.read_bytes() for p in tmp_path.rglob("*") if p.is_file())


def test_set_hides_secrets(db):
    names = ["s3a.secret.key", "s3a.encryption.key", "azure.sas.fixed.token", "oss.accessKeySecret"]
    shown = [db.sql(f"set spark.hadoop.fs.{name}={SECRET}").to_arrow() for name in names]
    shown += [db.sql(f"set source=s3a://id:{SECRET}@b").to_arrow(), db.sql("set").to_arrow()]
    assert "hunter2" not in str([table.to_pylist() for table in shown])


@pytest.mark.parametrize(
    ("mask", "allowed"),
    [("", 0o755), ("077", 0o700), ("0027", 0o750), ("u=rwx,g=rx,o=", 0o750), ("a=r,u+w", 0o644)],
)
def test_the_umask(mask, allowed):
    assert hadoop.allowed_permissions({"fs.permissions.umask-mode": mask}) == allowed


@pytest.mark.parametrize("mask", ["088", "private", "o-r"])
def test_a_umask_is_never_passed_over(mask):
    with pytest.raises(LochanError, match="must be like 027"):
        hadoop.allowed_permissions({"fs.permissions.umask-mode": mask})
