"""Causes in words that a user can be shown. They name the user's own likes and brands, never another person."""

from graphsvc.domain.feed import Reason
from graphsvc.services.catalogue import Shelf

QUOTED_CHARS = 60
# For each signal, its wording with one of the user's likes to point at, and without.
WORDING = {
    "co_likes": ("Liked by people who liked {post}", "Liked by people with your interests"),
    "likes": ("Because you liked {post}", "Fits your interests"),
    "graph": ("Fits your taste, such as {post}", "Fits your profile"),
    "content": ("Similar to {post}, which you liked", "Close to your interests"),
    "own_words": ("", "Matches your own words and interests"),
    "brand": ("From {brand}, like {post}, which you liked", "From {brand}"),
    "author": ("Its author is active where you are", "Its author is active where you are"),
    "profile": ("", "Fits your profile"),
    "freshness": ("", "New or gaining likes"),
    "popularity": ("", "Appeals to many people"),
}


def worded(shelf: Shelf, post: int, signal: str, share: float, liked_post: int | None) -> Reason:
    liked = None if liked_post is None else shelf.card(liked_post)
    brand = shelf.card(post).brand
    quote = " ".join((liked.text or liked.id).split()) if liked else ""
    if len(quote) > QUOTED_CHARS:
        quote = f"{quote[:QUOTED_CHARS].rsplit(' ', 1)[0]}…"
    text = WORDING[signal][liked is None].format(
        post=f"“{quote}”",
        brand=(brand.name or brand.id) if brand else "no brand",
    )
    return Reason(signal, text, share, liked)
