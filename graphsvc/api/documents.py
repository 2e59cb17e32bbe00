"""Parsed, validated and measured queries, kept so that a repeated one costs a look-up."""

import asyncio
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from graphql import DocumentNode, FieldNode, GraphQLError, GraphQLSchema, Visitor, parse, validate, visit
from graphql.execution import Executor

from graphsvc.api.cost import Measure
from graphsvc.api.errors import Refused
from graphsvc.api.executor import Readers
from graphsvc.api.literals import declarations, lift_ids

MAX_TOKENS = 5000
MAX_REPEATS = 100  # validation compares every pair of fields that share a name
KEPT_DOCUMENTS = 500
KEPT_CHARS = 10_000
KEPT_MEASURES = 50


@dataclass
class Document:
    node: DocumentNode
    fixed_selection: bool  # it has no directives
    readers: Readers = field(default_factory=dict)
    measures: dict[tuple[Any, ...], Measure] = field(default_factory=dict)

    def measure(self, run: Executor) -> Measure:
        sizes = {
            name: value
            for name, value in run.variable_values.coerced.items()
            if value is None or isinstance(value, int)
        }
        key = (id(run.operation), *sizes.items())
        if key not in self.measures:
            measure = Measure(run.schema, run.operation, run.fragment_definitions, sizes)
            _keep(self.measures, key, measure, KEPT_MEASURES)
        return self.measures[key]


class Documents:
    def __init__(self, schema: GraphQLSchema) -> None:
        self._schema = schema
        self._exact: dict[str, Document] = {}
        self._lifted: dict[str, Document | None] = {}

    async def get(self, query: str) -> tuple[Document, Mapping[str, str]]:
        """The document and the values that were lifted out of it. Raises the first fault of a bad query."""
        if len(query) > KEPT_CHARS:
            return await asyncio.to_thread(self._prepare, query), {}
        if query in self._exact:
            return self._exact[query], {}
        template, values = lift_ids(query)
        if values:
            if template not in self._lifted:
                prepared = await asyncio.to_thread(self._prepare_lifted, template)
                _keep(self._lifted, template, prepared, KEPT_DOCUMENTS)
            if document := self._lifted[template]:
                return document, values
        _keep(self._exact, query, await asyncio.to_thread(self._prepare, query), KEPT_DOCUMENTS)
        return self._exact[query], {}

    def _prepare_lifted(self, template: str) -> Document | None:
        """None if it is not valid: the query as it was written then gets the verdict."""
        try:
            return self._prepare(template, declarations(template))
        except (GraphQLError, Refused):
            return None

    def _prepare(self, query: str, declared: str = "") -> Document:
        try:
            node = parse(query, max_tokens=MAX_TOKENS)
            if declared:
                node = _with_variables(node, declared)
            _require_few_repeats(node)
            if errors := validate(self._schema, node, max_errors=1):
                raise errors[0]
        except RecursionError:
            raise Refused("TOO_DEEP", "The query is nested too deeply to read.") from None
        return Document(node, "@" not in query)


def _with_variables(document: DocumentNode, declared: str) -> DocumentNode:
    added = parse(f"query({declared}) {{ a }}").definitions[0].variable_definitions  # type: ignore[attr-defined]

    class Declare(Visitor):
        def enter_operation_definition(self, node: Any, *_: Any) -> Any:
            return replace(node, variable_definitions=(*(node.variable_definitions or ()), *added))

    return visit(document, Declare())


def _require_few_repeats(document: DocumentNode) -> None:
    counts: Counter[str] = Counter()

    class Count(Visitor):
        def enter_field(self, node: FieldNode, *_: Any) -> None:
            counts[(node.alias or node.name).value] += 1

    visit(document, Count())
    for name, count in counts.most_common(1):
        if count > MAX_REPEATS:
            cure = "Use a fragment."
            raise Refused("TOO_COSTLY", f"`{name}` is written {count} times; the limit is {MAX_REPEATS}. {cure}")


def _keep(cache: dict[Any, Any], key: Any, value: Any, size: int) -> None:
    if len(cache) >= size:
        del cache[next(iter(cache))]
    cache[key] = value
