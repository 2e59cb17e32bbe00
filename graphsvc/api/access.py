"""What a user token may select. Whatever is not listed needs the service key, new fields included.

No listed field leads from one user to another; those that take a user's id check it themselves.
"""

from collections.abc import Set

from graphsvc.api.errors import Refused

OPEN_TO_USERS = {
    "Query": "me user recommendations post similarPosts questionnaire",
    "Mutation": "like unlike dismiss setOptOut submitQuestionnaire",
    "User": "id name age ageBand gender optedOut profiled likeCount postCount likes posts personalData "
    "personality interests implicitInterests recommendations",
    "Post": "id text createdAt url brand tags similarPosts",
    "Brand": "id name industry",
    "Topic": "id label cluster",
    "Cluster": "id label",
    "RecommendationConnection": "strategy modelVersion edges pageInfo",
    "RecommendationEdge": "cursor score node reasons",
    "Reason": "signal text share post",
    "ScoredPost": "post score",
    "PostConnection": "edges pageInfo",
    "PostEdge": "cursor node",
    "PageInfo": "hasNextPage endCursor",
    "Interest": "topic weight origin",
    "ImplicitInterest": "topic score because",
    "Personality": "traits axes mbti",
    "TraitScore": "name value source confidence",
    "Questionnaire": "instructions choices items score",
    "QuestionnaireItem": "number text",
    "Feedback": "userId postId changed",
}
OPEN_FIELDS = frozenset(f"{kind}.{name}" for kind, names in OPEN_TO_USERS.items() for name in names.split())


def require_open_to_users(fields: Set[str]) -> None:
    if closed := fields - OPEN_FIELDS:
        raise Refused("FORBIDDEN", f"A user token cannot select {min(closed)}: that needs the service key.")
