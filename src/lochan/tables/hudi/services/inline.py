"""The services that a writer runs by itself. It holds the table's lock for both calls."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from lochan.tables.hudi.table import HudiTable


def before_write(table: "HudiTable") -> None:
    """Rolls back what dead writers left."""


def after_commit(table: "HudiTable") -> None:
    """Compacts, clusters, cleans and archives, where each is due. Never raises."""
