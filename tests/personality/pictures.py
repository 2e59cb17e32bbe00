"""Simple drawn pictures, each of one subject, varied in place, size and colour."""

import math
import random

from PIL import Image, ImageDraw

SIDE = 224


def _star(pen, x, y, size, colour):
    turns = [(step * math.pi / 5, size * (0.4 if step % 2 else 1)) for step in range(10)]
    pen.polygon([(x + reach * math.sin(turn), y - reach * math.cos(turn)) for turn, reach in turns], colour)


def _tree(pen, x, y, size, colour):
    pen.rectangle([x - size / 7, y, x + size / 7, y + size], "saddlebrown")
    pen.circle((x, y - size / 3), size * 0.65, "forestgreen")


def _house(pen, x, y, size, colour):
    pen.rectangle([x - size * 0.75, y - size / 5, x + size * 0.75, y + size], colour)
    pen.polygon([(x - size, y - size / 5), (x, y - size), (x + size, y - size / 5)], "darkred")
    pen.rectangle([x - size / 6, y + size / 3, x + size / 6, y + size], "black")


def _face(pen, x, y, size, colour):
    pen.circle((x, y), size, "gold", "black", 2)
    for side in (-1, 1):
        pen.circle((x + side * size / 3, y - size / 4), size / 9, "black")
    pen.arc([x - size * 0.6, y - size * 0.6, x + size * 0.6, y + size * 0.6], 25, 155, "black", 4)


SUBJECTS = {"star": _star, "tree": _tree, "house": _house, "face": _face}


def draw(subject, path, seed=0):
    """Saves a picture of one of SUBJECTS, and returns its path."""
    chance = random.Random(f"{subject} {seed}")
    picture = Image.new("RGB", (SIDE, SIDE), tuple(chance.randint(215, 255) for _ in range(3)))
    x, y, size = chance.randint(90, 134), chance.randint(90, 134), chance.randint(55, 85)
    colour = chance.choice(["crimson", "royalblue", "orange", "purple", "teal"])
    SUBJECTS[subject](ImageDraw.Draw(picture), x, y, size, colour)
    picture.save(path)
    return path
