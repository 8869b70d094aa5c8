"""AnalyzePlan: questions about a plan, which run nothing."""

from lochan.core import types as t
from lochan.plan.relations import DataFrame, LocalData
from lochan.spark_connect.messages.dispatch import Handlers
from lochan.spark_connect.messages.reader import PlanReader
from lochan.spark_connect.messages.types import parse_type_text, write_type
from lochan.spark_connect.protocol import Message, optional, pb

SPARK_VERSION = "4.1.0"  # the release whose behaviour Lochan follows

# A handler gives the fields of the response's message of the same name.
QUESTIONS = Handlers[dict[str, object]]("analyze", "analysis")


@QUESTIONS.on("schema")
def _schema(reader: PlanReader, message: Message) -> dict[str, object]:
    return {"schema": _type_message(reader.session.schema(reader.relation(message.plan.root)))}


@QUESTIONS.on("tree_string")
def _tree_string(reader: PlanReader, message: Message) -> dict[str, object]:
    from pyspark.sql.connect.types import proto_schema_to_pyspark_data_type

    schema = proto_schema_to_pyspark_data_type(_schema(reader, message)["schema"])
    return {"tree_string": schema.treeString(message.level or 2**31 - 1)}


@QUESTIONS.on("is_local")
def _is_local(reader: PlanReader, message: Message) -> dict[str, object]:
    relation = reader.relation(message.plan.root)
    reader.session.schema(relation)  # clients ask this to have a column's name checked
    return {"is_local": isinstance(relation, DataFrame) and isinstance(relation.child, LocalData)}


@QUESTIONS.on("is_streaming")
def _is_streaming(reader: PlanReader, message: Message) -> dict[str, object]:
    reader.relation(message.plan.root)  # refuses a stream
    return {"is_streaming": False}


@QUESTIONS.on("spark_version")
def _version(reader: PlanReader, message: Message) -> dict[str, object]:
    return {"version": SPARK_VERSION}


@QUESTIONS.on("ddl_parse")
def _ddl_parse(reader: PlanReader, message: Message) -> dict[str, object]:
    return {"parsed": _type_message(parse_type_text(message.ddl_string))}


@QUESTIONS.on("json_to_ddl")
def _json_to_ddl(reader: PlanReader, message: Message) -> dict[str, object]:
    schema = parse_type_text(message.json_string)
    fields = schema.fields if isinstance(schema, t.StructType) else ()
    return {"ddl_string": ",".join(map(_field_ddl, fields))}


# Spark may drop a cached frame and compute it again at any time. Lochan always computes it again.
@QUESTIONS.on("persist")
def _persist(reader: PlanReader, message: Message) -> dict[str, object]:
    level = pb.StorageLevel()
    level.CopyFrom(message.storage_level)  # a copy does not keep the whole request alive
    reader.client.storage_levels[message.relation.common.plan_id] = level
    return {}


@QUESTIONS.on("unpersist")
def _unpersist(reader: PlanReader, message: Message) -> dict[str, object]:
    reader.client.storage_levels.pop(message.relation.common.plan_id, None)
    return {}


@QUESTIONS.on("get_storage_level")
def _storage_level(reader: PlanReader, message: Message) -> dict[str, object]:
    plan_id = optional(message.relation.common, "plan_id")
    return {"storage_level": reader.client.storage_levels.get(plan_id, {"replication": 1})}


def _type_message(data_type: t.DataType) -> Message:
    message = pb.DataType()
    write_type(data_type, message)
    return message


def _field_ddl(field: t.StructField) -> str:
    text = f"{t.quote_if_needed(field.name)} {field.type.sql}"
    text += "" if field.nullable else " NOT NULL"
    if "comment" not in field.metadata:
        return text
    comment = field.metadata["comment"].replace("\\", "\\\\").replace("'", "\\'")
    return f"{text} COMMENT '{comment}'"
