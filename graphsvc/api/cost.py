"""How much an operation could ask for, measured before it runs."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from graphql import (
    FieldNode,
    FragmentDefinitionNode,
    FragmentSpreadNode,
    GraphQLField,
    GraphQLSchema,
    IntValueNode,
    OperationDefinitionNode,
    SelectionSetNode,
    VariableNode,
    get_named_type,
    get_nullable_type,
    is_list_type,
)

from graphsvc.api.errors import Refused
from graphsvc.api.executor import attribute_name
from graphsvc.api.settings import Limits
from graphsvc.domain.errors import BadInput

MAX_FIRST = 100
LOOKUP_COST = 10  # a field with a resolver; one that reads an attribute costs 1
INTROSPECTION_COST = 50  # for each field beneath __schema or __type, which repeats over the whole schema
UNPAGED_LENGTH = 5  # assumed of the short lists that have no `first`
RANKING = {"cost": 50}  # metadata for fields that score a catalogue or all users
ANALYSIS = {"cost": 2500}  # metadata for fields that read a whole audience


class Size(NamedTuple):
    cost: int = 0
    depth: int = 0
    aliases: int = 0


class Measure:
    """Walks a valid operation. Each fragment is measured once, however often it is spread."""

    def __init__(
        self,
        schema: GraphQLSchema,
        operation: OperationDefinitionNode,
        fragments: Mapping[str, FragmentDefinitionNode],
        variables: Mapping[str, Any],
    ) -> None:
        self._schema, self._fragments, self._variables = schema, fragments, variables
        self._measured: dict[str, Size] = {}
        self.fields: set[str] = set()  # each as Type.field
        root = schema.get_root_type(operation.operation)
        self.size = self._selections(root, operation.selection_set)
        self.label = min((name for name in self.fields if name.startswith(f"{root}.")), default="introspection")

    def require_within(self, limits: Limits) -> None:
        cost, depth, aliases = self.size
        if depth > limits.depth:
            raise Refused("TOO_DEEP", f"The query is {depth} levels deep; the limit is {limits.depth}.")
        if aliases > limits.aliases:
            raise Refused("TOO_MANY_ALIASES", f"The query has {aliases} aliases; the limit is {limits.aliases}.")
        if cost > limits.cost:
            cure = "Ask for smaller pages with `first`, or nest fewer lists."
            raise Refused("TOO_COSTLY", f"The query costs {cost}; the limit is {limits.cost}. {cure}")

    def _selections(self, parent: Any, selections: SelectionSetNode | None) -> Size:
        sizes = [self._selection(parent, node) for node in selections.selections] if selections else []
        costs, depths, aliases = zip(Size(), *sizes, strict=True)
        return Size(sum(costs), max(depths), sum(aliases))

    def _selection(self, parent: Any, node: Any) -> Size:
        if isinstance(node, FieldNode):
            return self._field(parent, node)
        if not isinstance(node, FragmentSpreadNode):
            return self._selections(parent, node.selection_set)  # the schema has no abstract types
        name = node.name.value
        if name not in self._measured:
            self._measured[name] = self._selections(parent, self._fragments[name].selection_set)
        return self._measured[name]

    def _field(self, parent: Any, node: FieldNode) -> Size:
        name = node.name.value
        field = self._schema.get_field(parent, name)
        assert field is not None
        inner = self._selections(get_named_type(field.type), node.selection_set)
        aliases = inner.aliases + (node.alias is not None)
        if name in ("__schema", "__type"):  # the usual introspection query is deep, and harmless
            return Size(INTROSPECTION_COST * inner.cost, 1, aliases)
        if name == "__typename" or parent.name.startswith("__"):
            return Size(1 + inner.cost, 1, aliases)
        self.fields.add(f"{parent.name}.{name}")
        usual = 1 if attribute_name(field) else LOOKUP_COST
        own = _metadata(field).get("cost", usual)
        return Size(own + self._length(field, node) * inner.cost, inner.depth + 1, aliases)

    def _length(self, field: GraphQLField, node: FieldNode) -> int:
        name = node.name.value
        if "first" not in field.args:
            listed = is_list_type(get_nullable_type(field.type)) and name != "edges"
            return _metadata(field).get("length", UNPAGED_LENGTH if listed else 1)
        given = next((item.value for item in node.arguments or () if item.name.value == "first"), None)
        first = field.args["first"].extensions["strawberry-definition"].default
        if isinstance(given, IntValueNode):
            first = int(given.value)
        elif isinstance(given, VariableNode):
            first = self._variables.get(given.name.value, first)
        if first is None or not 0 <= first <= MAX_FIRST:
            raise BadInput(f"`first` of {name} is {first}; ask for 0 to {MAX_FIRST} at a time.")
        return max(first, 1)


def _metadata(field: GraphQLField) -> Mapping[str, int]:
    return field.extensions["strawberry-definition"].metadata
