"""A footer's schema, which is a tree in a flat list."""

from collections.abc import Iterator, Sequence

from msgspec import Struct

from lochan.engine import parquet_metadata as m

Shape = list[tuple[int | None, ...]]


class Field(Struct, frozen=True):
    """One at the top of the schema. `leaves` has the places of its chunks in each row group."""

    elements: Sequence[m.SchemaElement]
    leaves: slice

    @property
    def name(self) -> str:
        return self.elements[0].name.decode(errors="replace")


def fields_of(footer: m.FileMetaData) -> Iterator[Field]:
    start, first_leaf, leaves, unread = 1, 0, 0, 1
    for end, element in enumerate(footer.schema[1:], 2):
        unread += (element.num_children or 0) - 1
        leaves += not element.num_children
        if not unread:
            yield Field(footer.schema[start:end], slice(first_leaf, leaves))
            start, first_leaf, unread = end, leaves, 1


def leaf_paths(elements: Sequence[m.SchemaElement]) -> Iterator[list[m.SchemaElement]]:
    parents: list[list[m.SchemaElement]] = []  # a path for each element that is yet to come
    for element in elements:
        path = [*(parents.pop() if parents else ()), element]
        parents += [path] * (element.num_children or 0)
        if not element.num_children:
            yield path


def shape(elements: Sequence[m.SchemaElement]) -> Shape:
    """All that the bytes of pages depend on: each leaf's type, and what gives it levels.

    So a list of the old, two-level form has the shape of one whose elements are required.
    """
    return [
        (
            path[-1].type,
            path[-1].type_length if path[-1].type == m.FIXED_LEN_BYTE_ARRAY else None,
            *(element.repetition_type for element in path if element.repetition_type != m.REQUIRED),
        )
        for path in leaf_paths(elements)
    ]
