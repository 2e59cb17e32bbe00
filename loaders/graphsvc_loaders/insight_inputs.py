"""What audience insight reads from a snapshot, beyond what the rankers need."""

import numpy as np

from graphsvc.domain.matrices import Sparse, keep_top, mean_rows, with_values
from graphsvc.insight.census import Census
from graphsvc.personality.scores import supplied_scores
from graphsvc.text.lexicon import FUNCTION_WORDS, categories, category_matrix
from graphsvc.text.terms import count_terms
from graphsvc_loaders.draft import Draft

THEMES_OF_POST = 3


def add_insight_inputs(draft: Draft) -> None:
    users, posts = draft.data.users, draft.data.posts
    genders = [gender or "" for gender in users.gender]
    draft.parts["users/census"] = Census(users.age, genders, supplied_scores(users.traits, users.mbti))
    names = list(categories())
    columns = [column for column, name in enumerate(names) if name not in FUNCTION_WORDS]
    terms, counts = count_terms(posts.text[: posts.candidates], draft.workers)
    if counts.nnz:
        draft.parts["themes"] = [names[column].replace("_", " ") for column in columns]
        draft.parts["posts/themes"] = _main_themes(counts, category_matrix(terms)[:, columns])


def _main_themes(counts: Sparse, categories_of_terms: Sparse) -> Sparse:
    """Each post's strongest lexicon categories. A word that is common, or in many of them, says little."""
    posts_with_term = np.bincount(counts.indices, minlength=counts.shape[1])
    idf = np.log(1 + counts.shape[0] / posts_with_term)
    return keep_top(with_values(counts, idf[counts.indices]) @ mean_rows(categories_of_terms), THEMES_OF_POST)
