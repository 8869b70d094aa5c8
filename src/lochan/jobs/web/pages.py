"""Jobs with their logs, and tables with their history. No page changes anything."""

from collections.abc import Callable
from contextlib import closing
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import TYPE_CHECKING, Any

import jinja2
from fastapi import APIRouter, FastAPI
from fastapi.responses import HTMLResponse, RedirectResponse, Response
from fastapi.staticfiles import StaticFiles

from lochan.core.errors import LochanError
from lochan.jobs.livy.manager import Manager
from lochan.jobs.livy.records import COLLECTIONS, Collection, Record, now
from lochan.jobs.web.chart import chart, size_text
from lochan.storage.locations import storage_settings

if TYPE_CHECKING:
    from lochan.planning.statement import Statement
    from lochan.tables.table import Table

JOBS = 200
LOG_LINES = 2_000
VERSIONS = 50
_POLICY = (
    "default-src 'none'; style-src 'self'; script-src 'self'; connect-src 'self'; img-src 'self';"
    " form-action 'self'; base-uri 'none'"
)


def add_pages(app: FastAPI, manager: Manager) -> None:
    pages, router = _Pages(manager), APIRouter(prefix="/ui")
    router.get("")(pages.jobs)
    router.get("/tables")(pages.tables)
    router.get("/tables/{database}/{name}")(pages.table)
    router.get("/path")(pages.path)
    router.get("/jobs/{collection}/{id}")(pages.job)
    app.include_router(router)
    app.mount("/ui/static", StaticFiles(directory=Path(__file__).parent / "static"))
    app.get("/")(lambda: RedirectResponse("/ui"))


class _Pages:
    def __init__(self, manager: Manager) -> None:
        self._manager = manager
        self._templates = jinja2.Environment(
            loader=jinja2.PackageLoader("lochan.jobs.web"),
            autoescape=True,
            undefined=jinja2.StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
        )
        self._templates.filters |= {
            "chart": chart,
            "size": size_text,
            "time": _time,
            "duration": _duration,
            "redacted": manager.redactor.text,
        }

    def jobs(self) -> Response:
        store = self._manager.store
        totals = {name: store.total(name) for name in COLLECTIONS}
        jobs = {
            name: store.page(name, max(total - JOBS, 0), JOBS)[::-1]
            for name, total in totals.items()
        }
        return self._render("jobs", jobs=jobs, totals=totals)

    def job(self, collection: Collection, id: int) -> Response:
        # From the store: the manager would take a watching page for a client's heartbeat.
        store = self._manager.store
        record = store.find(collection, id) if 0 <= id < 2**63 else None
        if record is None:
            return self._render("error", 404, message="There is no such job. It may be deleted.")
        skipped, _, lines = store.log(record, size=LOG_LINES)
        return self._render("job", job=record, skipped=skipped, lines=lines)

    def tables(self) -> Response:
        def page(statement: "Statement") -> Response:
            catalog = statement.catalog
            entries = [e for name in catalog.databases() for e in catalog.store.tables(name)]
            return self._render("tables", entries=entries, catalog=catalog)

        return self._in_statement(page)

    def table(self, database: str, name: str) -> Response:
        from lochan.core.json_types import schema_from_json

        def page(statement: "Statement") -> Response:
            if (entry := statement.catalog.find((database, name))) is None:
                raise statement.catalog.not_found((database, name))
            title = f"{entry.database}.{entry.name}"
            if entry.kind != "view":
                return self._table(title, statement.table_for(entry))
            schema = schema_from_json(entry.schema)
            return self._render("view", title=title, schema=schema, text=entry.view_text)

        return self._in_statement(page)

    def path(self, format: str, location: str) -> Response:
        def page(statement: "Statement") -> Response:
            table = statement.table_at(statement.format_name(format), location.strip())
            return self._table(table.location.rpartition("/")[2], table)

        return self._in_statement(page)

    def _table(self, title: str, table: "Table") -> Response:
        snapshot, versions = table.snapshot(), table.history(VERSIONS)
        return self._render("table", title=title, snapshot=snapshot, versions=versions)

    def _in_statement(self, page: Callable[["Statement"], Response]) -> Response:
        from lochan.session.session import Session

        try:
            conf = storage_settings(self._manager.conf)
            with closing(Session(conf)) as session, session.statement() as statement:
                return page(statement)
        except LochanError as error:
            status = 404 if error.error_class.endswith("NOT_FOUND") else 400
            return self._render("error", status, message=error.message)

    def _render(self, template: str, status: int = 200, **values: Any) -> Response:
        text = self._templates.get_template(f"{template}.html").render(values)
        return HTMLResponse(text, status, {"Content-Security-Policy": _POLICY})


def _time(moment: int | datetime | None) -> str:
    if isinstance(moment, int):
        moment = datetime.fromtimestamp(moment / 1000, UTC)
    return f"{moment:%Y-%m-%d %H:%M:%S %Z}".strip() if moment else ""


def _duration(job: Record) -> str:
    if job.started is None:
        return ""
    seconds = ((job.ended or now()) - job.started) / 1000
    return f"{seconds:.1f} s" if seconds < 60 else str(timedelta(seconds=round(seconds)))
