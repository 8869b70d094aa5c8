"""Livy's REST API."""

from typing import Annotated, Any

import msgspec
from fastapi import APIRouter, Depends, FastAPI, HTTPException, Path, Query, Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException as Refusal

from lochan.core.errors import LochanError, Unsupported
from lochan.jobs.livy import messages
from lochan.jobs.livy.manager import Manager
from lochan.jobs.livy.records import COLLECTIONS, Collection, Record
from lochan.jobs.livy.session import NotReady

LIVY_VERSION = "0.8.0-incubating"  # clients choose their requests by it
_INT = 2**31
_ECHOED = (
    "kind ttl idleTimeout driverMemory driverCores executorMemory executorCores conf archives "
    "files heartbeatTimeoutInSecond jars numExecutors pyFiles queue"
)
_COUNTS = ("driverCores", "executorCores", "numExecutors", "heartbeatTimeoutInSecond")
_JOB_API = "submit-job run-job add-jar add-pyfile add-file upload-jar upload-pyfile upload-file"


async def _body(request: Request) -> bytes:
    return await request.body()


Body = Annotated[bytes, Depends(_body)]
From = Annotated[int | None, Query(alias="from", ge=-_INT, lt=_INT)]
Size = Annotated[int | None, Query(ge=-_INT, lt=_INT)]
DoAs = Annotated[str | None, Query(alias="doAs")]
StatementId = Annotated[int, Path(ge=-_INT, lt=_INT)]


def _json(value: Any, status: int = 200, location: str | None = None) -> Response:
    headers = {"Location": location} if location else None
    return Response(msgspec.json.encode(value), status, headers, "application/json")


def add_routes(app: FastAPI, manager: Manager) -> None:
    def refuse(request: Request, error: Exception) -> Response:
        match error:
            case Refusal():
                status, message = error.status_code, error.detail
            case RequestValidationError():
                fault = error.errors()[0]
                status, message = 400, f"Invalid {fault['loc'][-1]}: {fault['msg']}."
            case LochanError():
                status, message = 500 if isinstance(error, NotReady) else 400, error.message
            case _:
                status, message = 500, f"{type(error).__name__}: {error}"
        return _json({"msg": manager.redactor.text(message[:2_000])}, status)

    for kind in (Refusal, RequestValidationError, LochanError, Exception):
        app.add_exception_handler(kind, refuse)

    @app.get("/version")
    def version() -> Response:
        return _json({"version": LIVY_VERSION})

    for collection in COLLECTIONS:
        app.include_router(_jobs(manager, collection), prefix=f"/{collection}")
    app.include_router(_statements(manager), prefix="/sessions/{id}")


def find(manager: Manager, collection: Collection, id: str) -> Record:
    is_number = id.isascii() and id.isdigit() and len(id) < 19
    if record := manager.find(collection, int(id) if is_number else id):
        return record
    raise HTTPException(404, f"Session '{id}' not found.")


def _view(manager: Manager, record: Record) -> dict[str, Any]:
    view = {
        "id": record.id,
        "name": record.name,
        "owner": record.owner,
        "proxyUser": record.proxy_user,
        "state": record.state,
        "appId": record.app_id,
        "appInfo": {"driverLogUrl": None, "sparkUiUrl": record.spark_ui_url},
        "log": manager.store.log(record, size=10)[2],
    }
    if record.collection == "sessions":
        view |= {key: record.request[key] for key in _ECHOED.split()}
        view |= {key: record.request[key] or 0 for key in _COUNTS}
    return view


def _jobs(manager: Manager, collection: Collection) -> APIRouter:
    router = APIRouter()

    @router.get("")
    @router.get("/")
    def page(start: From = None, size: Size = None) -> Response:
        start, size = start or 0, 100 if size is None else max(size, 0)
        jobs = [_view(manager, record) for record in manager.store.page(collection, start, size)]
        return _json({"from": start, "total": manager.store.total(collection), "sessions": jobs})

    @router.post("")
    @router.post("/")
    def create(request: Request, body: Body, do_as: DoAs = None) -> Response:
        job: messages.JobRequest = (
            messages.decode(body, messages.BatchRequest)
            if collection == "batches"
            else messages.decode(body, messages.SessionRequest)
        )
        job.proxy_user = do_as or job.proxy_user
        record = manager.create(job, request.user)
        return _json(_view(manager, record), 201, f"/{collection}/{record.id}")

    @router.get("/{id}")
    def info(id: str) -> Response:
        return _json(_view(manager, find(manager, collection, id)))

    @router.get("/{id}/state")
    def state(id: str) -> Response:
        record = find(manager, collection, id)
        return _json({"id": record.id, "state": record.state})

    @router.get("/{id}/log")
    def log(id: str, start: From = None, size: Size = None) -> Response:
        record = find(manager, collection, id)
        wanted = -1 if start is None else start, 100 if size is None else size
        start, total, lines = manager.store.log(record, *wanted)
        return _json({"id": record.id, "from": start, "total": total, "log": lines})

    @router.delete("/{id}")
    def delete(id: str) -> Response:
        manager.delete(find(manager, collection, id))
        return _json({"msg": "deleted"})

    return router


def _statements(manager: Manager) -> APIRouter:
    router = APIRouter()

    @router.get("/statements")
    def page(id: str, start: From = None, size: Size = None, order: str = "asc") -> Response:
        record = find(manager, "sessions", id)
        ids = manager.store.statement_ids(record)[:: -1 if order.lower() == "desc" else 1]
        chosen = ids[max(start or 0, 0) :][: None if size is None else max(size, 0)]
        statements = filter(None, (manager.store.statement(record, one) for one in chosen))
        return _json({"total_statements": len(ids), "statements": list(statements)})

    @router.post("/statements")
    def execute(id: str, body: Body) -> Response:
        record = find(manager, "sessions", id)
        request = messages.decode(body, messages.StatementRequest)
        statement = manager.session(record).execute(request)
        return _json(statement, 201, f"/sessions/{record.id}/statements/{statement.id}")

    @router.get("/statements/{number}")
    def statement(id: str, number: StatementId) -> Response:
        if found := manager.store.statement(find(manager, "sessions", id), number):
            return _json(found)
        raise HTTPException(404, "Statement not found")

    @router.post("/statements/{number}/cancel")
    def cancel(id: str, number: StatementId) -> Response:
        manager.session(find(manager, "sessions", id)).cancel(number)
        return _json({"msg": "canceled"})

    @router.post("/completion")
    def completion(id: str, body: Body) -> Response:
        session = manager.session(find(manager, "sessions", id))
        request = messages.decode(body, messages.CompletionRequest)
        return _json({"candidates": session.complete(request)})

    @router.post("/connect")
    def connect(id: str) -> Response:
        record = find(manager, "sessions", id)
        manager.session(record).connect()
        return _json(_view(manager, record))

    @router.post("/stop")
    def stop(id: str) -> Response:
        manager.stop(find(manager, "sessions", id), "The session was stopped.")
        return Response(status_code=204)

    @router.post("/interrupt")
    def interrupt(id: str) -> Response:
        stop(id)  # as Livy does
        return _json({"msg": "interrupted"})

    def job_api(id: str) -> Response:
        raise Unsupported("Livy's job API", "Send statements, and name files with the session.")

    for name in _JOB_API.split():
        router.post(f"/{name}")(job_api)
    return router
