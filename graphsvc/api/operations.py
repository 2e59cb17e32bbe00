"""Runs one GraphQL request: checks, limits, execution and masking."""

import asyncio
from dataclasses import dataclass
from inspect import isawaitable
from typing import Any

from graphql import GraphQLSchema, OperationType

from graphsvc.api.access import require_open_to_users
from graphsvc.api.context import Context
from graphsvc.api.documents import Documents
from graphsvc.api.errors import Refused, describe
from graphsvc.api.executor import AttributeExecutor
from graphsvc.api.settings import Limits


@dataclass(slots=True)
class Operation:
    query: str
    variables: dict[str, Any]
    name: str | None
    read_only: bool
    label: str = "invalid"  # for metrics and logs: one of its root fields, never text from the client


class Operations:
    def __init__(self, schema: GraphQLSchema, limits: Limits) -> None:
        self._schema, self._limits, self._documents = schema, limits, Documents(schema)

    async def respond(self, operation: Operation, context: Context) -> dict[str, Any]:
        try:
            async with asyncio.timeout(self._limits.seconds):
                return await self._execute(operation, context)
        except TimeoutError:
            message = f"No answer within {self._limits.seconds} seconds. A mutation may still take effect."
            raise Refused("TIMEOUT", message) from None

    async def _execute(self, operation: Operation, context: Context) -> dict[str, Any]:
        document, lifted = await self._documents.get(operation.query)
        variables = {**operation.variables, **lifted}
        run: Any = AttributeExecutor.build(self._schema, document.node, None, context, variables, operation.name)
        if isinstance(run, list):
            return {"errors": [describe(error) for error in run]}
        kind = run.operation.operation
        if kind is OperationType.SUBSCRIPTION:
            raise Refused("BAD_QUERY", "There are no subscriptions: send a query or a mutation.")
        if kind is OperationType.MUTATION and operation.read_only:
            raise Refused("BAD_REQUEST", "Send mutations by POST.", 405)
        measure = document.measure(run)
        operation.label = measure.label
        measure.require_within(self._limits)
        if not context.trusted:
            require_open_to_users(measure.fields)
        run.readers = document.readers if document.fixed_selection else {}
        result = run.execute_operation()
        if isawaitable(result):
            result = await result
        if not result.errors:
            return {"data": result.data}
        return {"data": result.data, "errors": [describe(error, context.trusted) for error in result.errors]}
