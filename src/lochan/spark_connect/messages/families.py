"""Every family of messages. Importing one fills the reader's tables with its handlers."""

from lochan.spark_connect.delta import extension
from lochan.spark_connect.messages import (
    expressions,
    local_data,
    reads,
    relations,
    sql,
    views,
    writes,
)

FAMILIES = (expressions, extension, local_data, reads, relations, sql, views, writes)
