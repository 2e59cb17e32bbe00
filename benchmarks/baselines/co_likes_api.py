"""Baseline C: collaborative filtering in one Cypher query, behind Strawberry."""

import os
import socket
import sys
from functools import cache
from pathlib import Path

import neo4j
import strawberry
import uvicorn
from strawberry.asgi import GraphQL
from strawberry.extensions import ParserCache, ValidationCache
from uvicorn.supervisors import Multiprocess

CO_LIKES = neo4j.Query(Path(__file__).with_name("co_likes.cypher").read_text(), timeout=30)


@cache
def driver() -> neo4j.AsyncDriver:
    login = os.environ["NEO4J_USERNAME"], os.environ["NEO4J_PASSWORD"]
    return neo4j.AsyncGraphDatabase.driver(os.environ["NEO4J_URI"], auth=login, telemetry_disabled=True)


@strawberry.type
class Brand:
    id: strawberry.ID
    name: str | None


@strawberry.type
class Post:
    id: strawberry.ID
    text: str | None
    score: float
    brand: Brand | None


@strawberry.type
class Query:
    @strawberry.field
    async def recommendations(self, id: strawberry.ID) -> list[Post]:
        async with driver().session(database="neo4j") as session:
            rows = await (await session.run(CO_LIKES, id=id)).values()
        return [
            Post(id=post, text=text, score=score, brand=brand and Brand(id=brand, name=name))
            for post, text, score, brand, name in rows
        ]


app = GraphQL(strawberry.Schema(Query, extensions=[ParserCache, ValidationCache]), graphql_ide=None)

if __name__ == "__main__":
    with socket.create_server(("127.0.0.1", 0)) as listener:
        print(f"http://127.0.0.1:{listener.getsockname()[1]}", flush=True)
        config = uvicorn.Config("co_likes_api:app", workers=int(sys.argv[1]), lifespan="off", log_level="error")
        Multiprocess(config, [listener]).run()
