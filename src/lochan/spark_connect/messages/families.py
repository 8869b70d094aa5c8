"""Every family of messages. Importing one fills the reader's tables with its handlers."""

from lochan.spark_connect import catalog, observations, persistence
from lochan.spark_connect.delta import extension
from lochan.spark_connect.messages import (
    expressions,
    frames,
    local_data,
    reads,
    relations,
    sql,
    views,
    writes,
)
from lochan.spark_connect.udfs import messages as udfs

FAMILIES = (
    udfs,
    catalog,
    frames,
    observations,
    persistence,
    expressions,
    extension,
    local_data,
    reads,
    relations,
    sql,
    views,
    writes,
)
