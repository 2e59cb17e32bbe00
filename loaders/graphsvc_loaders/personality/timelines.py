"""Each user's own writing, in chunks for the workers."""

import numpy as np

from graphsvc.domain.dataset import Dataset
from graphsvc.domain.vocabulary import UNKNOWN
from graphsvc.personality.views import MAX_CHARS, MIN_WORDS

CHUNK_CHARS = 1_000_000


class Timelines:
    def __init__(self, data: Dataset) -> None:
        posts = data.posts
        self._posts: list[list[str]] = [[] for _ in data.users.ids]
        newest_first = np.argsort(-posts.created_at, kind="stable")
        for row, author in zip(newest_first.tolist(), posts.author[newest_first].tolist(), strict=True):
            if author != UNKNOWN and posts.text[row]:
                self._posts[author].append(posts.text[row])
        self.characters = np.array([min(sum(map(len, own)), MAX_CHARS) for own in self._posts], int)
        self.writers = np.flatnonzero(self.characters >= MIN_WORDS)  # the rest cannot have enough words

    def chunks(self, users: np.ndarray) -> list[list[list[str]]]:
        """These users' posts, newest first."""
        starts = np.flatnonzero(np.diff(np.cumsum(self.characters[users]) // CHUNK_CHARS)) + 1
        return [[self._posts[user] for user in chunk] for chunk in np.split(users, starts) if len(chunk)]
