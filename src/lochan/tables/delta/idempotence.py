"""Transaction Identifiers: a write that names its application and version happens only once."""

import time

from lochan.core.errors import AnalysisError, Unsupported
from lochan.tables.delta.actions import SetTransaction
from lochan.tables.delta.properties import milliseconds
from lochan.tables.delta.state import TableState
from lochan.tables.table import Table

_SETTING = "spark.databricks.delta.write."
_RETENTION = "delta.setTransactionRetentionDuration"


def requested(table: Table) -> SetTransaction | None:
    settings = table.context.settings
    for values, prefix in ((table.options, ""), (settings, _SETTING)):
        app, version = values.get(f"{prefix}txnAppId"), values.get(f"{prefix}txnVersion")
        if app is None and version is None:
            continue
        if app is None or version is None or not version.isdecimal() or int(version) >= 2**63:
            raise AnalysisError(
                "DELTA_INVALID_IDEMPOTENT_WRITES_OPTIONS",
                f"An idempotent write needs both {prefix}txnAppId and {prefix}txnVersion,"
                " which is a whole number from 0 up.",
            )
        if prefix and settings.boolean(f"{prefix}txnVersion.autoReset.enabled"):
            raise Unsupported(f"the setting {prefix}txnVersion.autoReset.enabled")
        return SetTransaction(app, int(version), time.time_ns() // 1_000_000)
    return None


def is_recorded(transaction: SetTransaction, state: TableState) -> bool:
    return any(
        known.app_id == transaction.app_id and known.version >= transaction.version
        for known in unexpired(state)
    )


def unexpired(state: TableState) -> list[SetTransaction]:
    retention = milliseconds(state.metadata.configuration.get(_RETENTION, ""))
    if retention is None:
        return list(state.transactions.values())
    oldest = time.time_ns() // 1_000_000 - retention
    return [known for known in state.transactions.values() if (known.last_updated or 0) > oldest]
