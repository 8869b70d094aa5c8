"""What the HTTP port refuses. The server runs in this process, and no job starts."""

from contextlib import closing
from threading import Thread

import httpx
import pytest
from click.testing import CliRunner

from lochan.cli.serve import serve
from lochan.core.errors import Unsupported
from lochan.jobs.livy.guard import REQUEST_BYTES
from lochan.jobs.livy.manager import Limits, Manager
from lochan.jobs.livy.messages import BatchRequest, SessionRequest
from lochan.jobs.livy.server import Server, create_app

TOKEN = "the-right-token"
BASIC = ("anyone", TOKEN)
JSON = {"Content-Type": "application/json"}


@pytest.fixture(scope="module")
def http(tmp_path_factory):
    limits = Limits(batches=0, sessions=0)  # so all wait in the queue
    manager = Manager(tmp_path_factory.mktemp("state"), {}, TOKEN, limits)
    server = Server(create_app(manager), TOKEN, "127.0.0.1", 0, ["Named.Example"])
    thread = Thread(target=server.run)
    thread.start()
    with httpx.Client(base_url=server.url, auth=BASIC, trust_env=False, timeout=60) as client:
        yield client
    server.stop()
    thread.join()
    manager.close()


@pytest.mark.parametrize(
    ("authorization", "status"),
    [
        (f"Bearer {TOKEN}", 200),
        (f"bearer {TOKEN}", 200),
        ("", 401),
        ("Bearer", 401),
        (f"Bearer {TOKEN}x", 401),
        (TOKEN, 401),
        ("Basic dTp3cm9uZw==", 401),
        ("Basic x", 401),
        ("Basic é".encode(), 401),
    ],
)
def test_the_token(http, authorization, status):
    reply = http.get("/batches", auth=None, headers={"Authorization": authorization})
    assert reply.status_code == status
    assert ("WWW-Authenticate" in reply.headers) == (status == 401)


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Origin": "http://other.example"}, 403),
        ({"Origin": "http://127.0.0.1:1"}, 403),
        ({"Origin": "null"}, 403),
        ({"Sec-Fetch-Site": "cross-site"}, 403),
        ({"Sec-Fetch-Site": "same-site"}, 403),
        ({"Host": "other.example", "Origin": "http://other.example"}, 403),
        ({"Host": "localhost.other.example"}, 403),
        ({"Content-Type": "text/plain"}, 415),
        ({"Content-Type": "text/plain; application/json"}, 415),
        ({"Host": "localhost:9", "Origin": "http://localhost:9"}, 201),
        ({"Host": "named.example", "Sec-Fetch-Site": "same-origin"}, 201),
        ({"Host": "[::1]:8998", "Content-Type": "application/json; charset=UTF-8"}, 201),
    ],
)
def test_another_sites_page(http, headers, status):
    before = http.get("/sessions").json()["total"]
    assert http.post("/sessions", content="{}", headers=JSON | headers).status_code == status
    assert http.get("/sessions").json()["total"] == before + (status == 201)


@pytest.mark.parametrize("chunked", [False, True])
def test_a_large_request(http, chunked):
    body = b" " * REQUEST_BYTES + b"{}"
    reply = http.post("/sessions", content=iter([body]) if chunked else body, headers=JSON)
    assert reply.status_code == 413


@pytest.mark.parametrize(
    ("path", "body", "said"),
    [
        ("/batches", "", "truncated"),
        ("/batches", "{}", "`file`"),
        ("/batches", b'{"file": "/\xff"}', "Invalid request"),
        ("/batches", '{"file": "/a.py", "fiel": 1}', "`fiel`"),
        ("/batches", '{"file": "--help"}', "not absolute"),
        ("/batches", '{"file": "/a.py", "jars": ["/a.jar,b.jar"]}', "comma"),
        ("/batches", '{"file": "/a.py", "args": ["\\u0000"]}', "NUL"),
        ("/batches", '{"file": "/a.py", "conf": {"a=b": "c"}}', "name of a setting"),
        ("/batches", '{"file": "/a.py", "conf": {"a": {}}}', "conf"),
        ("/sessions", '{"kind": "sparkr"}', "does not support the kind sparkr"),
        ("/sessions", '{"kind": "java"}', "Invalid kind"),
        ("/sessions", '{"ttl": "soon"}', "Invalid time string"),
    ],
)
def test_a_bad_body_makes_no_job(http, path, body, said):
    before = http.get(path).json()["total"]
    reply = http.post(path, content=body, headers=JSON)
    assert reply.status_code == 400
    assert said in reply.json()["msg"]
    assert http.get(path).json()["total"] == before


@pytest.mark.parametrize(("query", "body"), [("", {"proxyUser": "ann"}), ("?doAs=ann", {})])
def test_a_job_says_that_its_proxy_user_is_not_used(http, query, body):
    shown = http.post(f"/batches{query}", json={"file": "/a.py", **body}).json()
    assert shown["proxyUser"] is None
    assert "without --impersonate" in shown["log"][0]


def test_impersonation_takes_real_spark(tmp_path):
    with closing(Manager(tmp_path, {}, TOKEN, Limits(0, 0), impersonates=True)) as manager:
        on_yarn = BatchRequest(file="/a.py", proxy_user="ann", conf={"spark.master": "yarn"})
        for request in (on_yarn, SessionRequest(kind="spark", proxy_user="ann")):
            record = manager.create(request, None)
            command = manager._jobs[record.collection][record.id]._command
            assert record.proxy_user == "ann" and "--conf=spark.lochan.proxyUser=ann" in command
        with pytest.raises(Unsupported, match="proxyUser on the embedded engine"):
            manager.create(BatchRequest(file="/a.py", proxy_user="ann"), None)


def test_a_job_in_the_queue(http):
    created = http.post("/sessions/", json={"kind": "python", "name": "waits"})
    path = created.headers["Location"]
    shown = created.json()
    assert (shown["kind"], shown["owner"], shown["state"]) == ("pyspark", "anyone", "starting")
    early = http.post(f"{path}/statements", json={"code": "1"})
    assert (early.status_code, early.json()) == (500, {"msg": "Session is in state starting"})
    assert http.get(f"{path}/log?size=many").status_code == 400
    assert http.post(f"{path}/stop").status_code == 204
    assert http.get("/sessions/waits/state").json()["state"] == "killed"
    assert http.delete(path).json() == {"msg": "deleted"}
    for absent in (path, "/sessions/waits", "/batches/" + "9" * 30):
        assert http.get(absent).status_code == 404


@pytest.mark.parametrize(
    ("flags", "said"),
    [
        (["--host=example.invalid"], "unencrypted"),
        ([f"--tls-key={__file__}"], "together"),
        (["--session-timeout=3600"], "its unit"),
    ],
)
def test_unsafe_flags(flags, said):
    result = CliRunner().invoke(serve, flags)
    assert result.exit_code == 2
    assert said in result.output
