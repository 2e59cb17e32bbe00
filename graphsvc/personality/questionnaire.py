"""The Mini-IPIP (Donnellan, Oswald, Baird and Lucas, 2006): twenty public-domain items for the Big Five."""

from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

from graphsvc.domain.errors import BadInput
from graphsvc.domain.names import TRAITS

INSTRUCTIONS = "Describe yourself as you generally are now, not as you wish to be. How accurate is each line?"
CHOICES = (  # answered as 1 to 5
    "Very inaccurate",
    "Moderately inaccurate",
    "Neither inaccurate nor accurate",
    "Moderately accurate",
    "Very accurate",
)


class Item(NamedTuple):
    number: int
    text: str
    trait: str
    reversed: bool


ITEMS = (
    Item(1, "I am the life of the party.", "extraversion", False),
    Item(2, "I sympathize with others' feelings.", "agreeableness", False),
    Item(3, "I get chores done right away.", "conscientiousness", False),
    Item(4, "I have frequent mood swings.", "neuroticism", False),
    Item(5, "I have a vivid imagination.", "openness", False),
    Item(6, "I don't talk a lot.", "extraversion", True),
    Item(7, "I am not interested in other people's problems.", "agreeableness", True),
    Item(8, "I often forget to put things back in their proper place.", "conscientiousness", True),
    Item(9, "I am relaxed most of the time.", "neuroticism", True),
    Item(10, "I am not interested in abstract ideas.", "openness", True),
    Item(11, "I talk to a lot of different people at parties.", "extraversion", False),
    Item(12, "I feel others' emotions.", "agreeableness", False),
    Item(13, "I like order.", "conscientiousness", False),
    Item(14, "I get upset easily.", "neuroticism", False),
    Item(15, "I have difficulty understanding abstract ideas.", "openness", True),
    Item(16, "I keep in the background.", "extraversion", True),
    Item(17, "I am not really interested in others.", "agreeableness", True),
    Item(18, "I make a mess of things.", "conscientiousness", True),
    Item(19, "I seldom feel blue.", "neuroticism", True),
    Item(20, "I do not have a good imagination.", "openness", True),
)


def score_answers(answers: Sequence[int]) -> dict[str, float]:
    """Each trait on 0 to 1, in the order of TRAITS, from one answer for each of ITEMS."""
    if len(answers) != len(ITEMS):
        raise BadInput(f"There are {len(answers)} answers: give {len(ITEMS)}, in the order of the items.")
    points: dict[str, list[float]] = {trait: [] for trait in TRAITS}
    for item, answer in zip(ITEMS, answers, strict=True):
        if answer not in range(1, len(CHOICES) + 1):
            raise BadInput(f"The answer to item {item.number} is {answer!r}: give a whole number, 1 to 5.")
        agreement = (answer - 1) / (len(CHOICES) - 1)
        points[item.trait].append(1 - agreement if item.reversed else agreement)
    return {trait: fmean(values) for trait, values in points.items()}
