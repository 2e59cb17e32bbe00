"""The GraphQL schema. Its types describe the services' own results, which are served without copying."""

import strawberry

from graphsvc.api.schema.mutation import Mutation
from graphsvc.api.schema.query import Query

SCHEMA = strawberry.Schema(Query, Mutation)
