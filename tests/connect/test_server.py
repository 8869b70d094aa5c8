"""The same service over real gRPC."""

import uuid

import grpc
import pyarrow as pa
import pytest
from deltalake import DeltaTable
from pyspark.errors import AnalysisException, PySparkException
from pyspark.sql.connect.session import SparkSession

from lochan.spark_connect.protocol import pb
from lochan.spark_connect.server import Server


@pytest.fixture
def server(conf):
    server = Server(conf)
    yield server
    server.stop()


@pytest.fixture
def remote(server):
    spark = SparkSession(server.url)
    yield spark
    spark.stop()


def reattachable(spark, text):
    request = spark.client._execute_plan_request_with_metadata()
    request.operation_id = str(uuid.uuid4())
    request.request_options.add().reattach_options.reattachable = True
    if text.startswith("select"):
        request.plan.root.sql.query = text
    else:
        request.plan.command.sql_command.input.sql.query = text
    names = ("session_id", "user_context", "operation_id")
    return request, {name: getattr(request, name) for name in names}


def test_queries_and_large_data(remote):
    data = pa.table({"n": range(300_000)})
    assert remote.createDataFrame(data).toArrow() == data
    assert remote.sql("select 1 as a").columns == ["a"]
    assert not hasattr(remote, "sparkContext")


def test_a_batch_too_large_for_one_message_is_split(remote):
    request, _ = reattachable(remote, "select repeat('x', 1000000) from range(20)")
    batches = [r.arrow_batch for r in remote.client._stub.ExecutePlan(request)][:-1]
    assert [(batch.start_offset, batch.row_count) for batch in batches] == [(0, 10), (10, 10)]


def test_a_deep_plan_gets_through_protobuf(remote):
    frame = remote.range(1)
    for _ in range(300):
        frame = frame.toDF("id")
    assert frame.columns == ["id"]


def test_an_error_keeps_its_class_however_long_its_message(remote):
    with pytest.raises(AnalysisException) as raised:
        remote.sql(f"select `{'é' * 20_000}`")
    assert raised.value.getCondition().startswith("UNRESOLVED_COLUMN")


@pytest.mark.parametrize("token", ["", "/;token=wrong"])
def test_a_client_needs_the_token(server, token):
    stranger = SparkSession(f"sc://localhost:{server.port}{token}")
    with pytest.raises(PySparkException, match="UNAUTHENTICATED"):
        stranger.sql("select 1")
    stranger.stop()


def test_neither_reattaching_nor_sending_again_commits_twice(remote, tmp_path):
    remote.sql("create table t (id int) using delta")
    stub = remote.client._stub
    request, handle = reattachable(remote, "insert into t values (1)")
    responses = list(stub.ExecutePlan(request))
    assert list(stub.ReattachExecute(pb.ReattachExecuteRequest(**handle))) == responses
    stub.ReleaseExecute(pb.ReleaseExecuteRequest(release_all={}, **handle))
    with pytest.raises(grpc.RpcError, match="OPERATION_ABANDONED"):
        list(stub.ReattachExecute(pb.ReattachExecuteRequest(**handle)))
    with pytest.raises(grpc.RpcError, match="OPERATION_ALREADY_EXISTS"):
        list(stub.ExecutePlan(request))
    assert DeltaTable(tmp_path / "warehouse" / "t").version() == 1


def test_a_broken_stream_goes_on_where_it_stopped(remote):
    stub = remote.client._stub
    request, handle = reattachable(remote, "select * from range(2000000)")
    stream = stub.ExecutePlan(request)
    first = next(stream)
    stream.cancel()
    until = {"response_id": first.response_id}
    stub.ReleaseExecute(pb.ReleaseExecuteRequest(release_until=until, **handle))
    with pytest.raises(grpc.RpcError, match="POSITION_NOT_AVAILABLE"):
        list(stub.ReattachExecute(pb.ReattachExecuteRequest(**handle)))
    again = pb.ReattachExecuteRequest(last_response_id=first.response_id, **handle)
    *rest, last = stub.ReattachExecute(again)
    tables = [pa.ipc.open_stream(r.arrow_batch.data).read_all() for r in [first, *rest]]
    assert pa.concat_tables(tables)["id"].equals(pa.chunked_array([pa.arange(0, 2_000_000)]))
    assert last.HasField("result_complete")


def test_a_session_from_before_a_restart_is_refused(remote):
    remote.client._server_session_id = str(uuid.uuid4())
    with pytest.raises(PySparkException, match="SESSION_CHANGED"):
        remote.conf.get("spark.sql.ansi.enabled")


def test_an_idle_session_expires_with_its_cache(server, remote):
    frame = remote.range(3).selectExpr("uuid()").cache()
    assert frame.collect() == frame.collect()
    server._service.expire_sessions(3_600)
    assert frame.count() == 3
    server._service.expire_sessions(0)
    with pytest.raises(PySparkException, match="SESSION_CLOSED"):
        frame.count()


def test_plan_ids_that_a_reconnected_client_uses_again_mean_new_frames(remote):
    first, second = remote.range(1), remote.range(2)
    second._plan._root_plan_id = first._plan._root_plan_id
    assert (first.cache().count(), second.count()) == (1, 2)


@pytest.mark.integration
def test_a_request_over_128_mib_is_refused_and_the_session_goes_on(remote):
    def send(size):
        request, _ = reattachable(remote, "select 1")
        request.user_context.user_name = "x" * size
        return list(remote.client._stub.ExecutePlan(request))

    with pytest.raises(grpc.RpcError) as refused:
        send(128 * 2**20)
    assert refused.value.code() == grpc.StatusCode.RESOURCE_EXHAUSTED
    assert send(127 * 2**20)[0].session_id == remote.session_id
