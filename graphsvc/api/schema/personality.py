"""Traits, and the questionnaire that measures them."""

from typing import Any

import strawberry

from graphsvc.personality import questionnaire, scores

strawberry.enum(scores.Source, name="TraitSource", description="SUPPLIED: loaded, or from the questionnaire.")


@strawberry.type
class TraitScore:
    name: str
    value: float = strawberry.field(description="0 to 1. On an MBTI axis, the chance of its name's letter.")
    source: scores.Source
    confidence: float = strawberry.field(description="1 if supplied; else the chance that its side is right.")


@strawberry.type
class Personality:
    traits: list[TraitScore] = strawberry.field(description="Those of the Big Five that are known.")
    axes: list[TraitScore] = strawberry.field(description="The MBTI axes that are known.")
    mbti: str | None = strawberry.field(description="The likelier letters; X for an unknown axis.")


@strawberry.type
class QuestionnaireItem:
    number: int
    text: str


@strawberry.type(description="The Mini-IPIP. Answers are 1 to 5, one for each item, in order.")
class Questionnaire:
    instructions: str = questionnaire.INSTRUCTIONS
    choices: list[str] = strawberry.field(default_factory=lambda: questionnaire.CHOICES)
    items: list[QuestionnaireItem] = strawberry.field(default_factory=lambda: questionnaire.ITEMS)

    @strawberry.field(description="Scores answers and stores nothing.")
    def score(self, answers: list[int]) -> list[TraitScore]:
        traits = questionnaire.score_answers(answers).items()
        scored: Any = [scores.TraitScore(name, value, scores.Source.SUPPLIED, 1.0) for name, value in traits]
        return scored
