"""graphql-core's executor, with a short cut for selections that only read attributes.

Most of a feed's fields are such, and the general machinery costs many times what reading them does.
Anything unusual, any error included, takes the general path, so both give the same response.
"""

from collections.abc import Callable
from contextlib import suppress
from operator import attrgetter
from typing import Any

from graphql import (
    GraphQLField,
    GraphQLID,
    GraphQLList,
    GraphQLNonNull,
    GraphQLObjectType,
    GraphQLString,
    is_leaf_type,
)
from graphql.execution import Executor
from graphql.execution.collect_fields import FieldDetailsList
from graphql.pyutils import Path

Reader = Callable[[Any], Any]
Readers = dict[tuple[Any, ...], Reader | None]


def attribute_name(field: GraphQLField) -> str | None:
    """The attribute that a field reads, if it has no resolver."""
    definition = field.extensions.get("strawberry-definition")
    return definition.python_name if definition and definition.is_basic_field else None


class AttributeExecutor(Executor):
    readers: Readers  # shared between runs of a document, unless its variables can change the selection

    def execute_field(
        self,
        parent_type: GraphQLObjectType,
        source: Any,
        field_details_list: FieldDetailsList,
        path: Path,
        position_context: Any,
    ) -> Any:
        key = (parent_type, *[id(details.node) for details in field_details_list])
        if key not in self.readers:
            self.readers[key] = self._field_reader(parent_type, field_details_list)
        if read := self.readers[key]:
            with suppress(Exception):
                return read(source)
        return super().execute_field(parent_type, source, field_details_list, path, position_context)

    def _field_reader(self, parent: GraphQLObjectType, details: FieldDetailsList) -> Reader | None:
        name = details[0].node.name.value
        if name == "__typename":
            return lambda _: parent.name
        field = parent.fields.get(name)
        if field is None or (attribute := attribute_name(field)) is None:
            return None
        return self._reader(attrgetter(attribute), field.type, details)

    def _reader(self, get: Reader, kind: Any, details: FieldDetailsList) -> Reader | None:
        required = isinstance(kind, GraphQLNonNull)
        kind = kind.of_type if required else kind
        complete = self._completer(kind, details)
        if complete is None:
            return None
        textual = kind in (GraphQLString, GraphQLID)

        def read(source: Any) -> Any:
            value = get(source)
            if value is None:
                if required:
                    raise TypeError
                return None
            return value if textual and type(value) is str else complete(value)

        return read

    def _completer(self, kind: Any, details: FieldDetailsList) -> Reader | None:
        if is_leaf_type(kind):
            return kind.coerce_output_value
        if isinstance(kind, GraphQLList):
            item = self._reader(lambda value: value, kind.of_type, details)
            return item and (lambda values: list(map(item, values)))
        if not isinstance(kind, GraphQLObjectType):
            return None
        fields = []
        for name, inner in self.collect_subfields(kind, details).grouped_field_set.items():
            if (read := self._field_reader(kind, inner)) is None:
                return None
            fields.append((name, read))
        return lambda source: {name: read(source) for name, read in fields}
