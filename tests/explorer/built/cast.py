"""What the tests add to the generated data."""

from graphsvc.domain.names import TRAITS

KEY = "a-service-key-for-tests"
MARKUP = "<script>alert(1)</script><img src=x onerror=alert(2)>"
AWKWARD_ID = "a&b=c/d?#é"
UNBROKEN = "w" * 150

# Open users like astronomy and the others football, so that the heat map has a finding.
FANS = [(f"fan{number}", *[(0.95, "astronomy"), (0.05, "football")][number % 2]) for number in range(40)]
PLANTED = [(f"{topic}{number}", topic) for topic in ("astronomy", "football") for number in range(4)]

ROWS = {
    "users": [
        {"user_id": "ann", "name": "Ann Archer", "age": 30, "gender": "female", "mbti": "INTJ"}
        | {"openness": 0.9, "conscientiousness": 0.6, "extraversion": 0.2, "agreeableness": 0.5, "neuroticism": 0.4},
        {"user_id": "bob", "name": "Bob Baker", "age": 32, "gender": "male"},
        {"user_id": "kid", "name": "Kim Kid", "age": 12},
        {"user_id": "blank"},
        {"user_id": "clicker"},
        {"user_id": "typist"},
        {"user_id": AWKWARD_ID, "name": MARKUP + UNBROKEN},
        *({"user_id": fan} | dict.fromkeys(TRAITS, 0.5) | {"openness": openness} for fan, openness, _ in FANS),
    ],
    "interests": [
        {"user_id": user, "topic": topic, "weight": 1}
        for user, topics in {"ann": ["cycling", "tennis"], "bob": ["cycling", "poetry"], AWKWARD_ID: [MARKUP]}.items()
        for topic in topics
    ],
    "brands": [{"brand_id": AWKWARD_ID, "name": MARKUP + UNBROKEN, "industry": MARKUP}],
    "posts": [
        {"post_id": "marked", "brand_id": AWKWARD_ID, "text": MARKUP + UNBROKEN, "url": "javascript:alert(3)"},
        *({"post_id": post, "brand_id": "b1", "text": f"All about {topic}", "tags": topic} for post, topic in PLANTED),
    ],
    "likes": [
        {"user_id": AWKWARD_ID, "post_id": "marked"},
        *({"user_id": fan, "post_id": post} for fan, _, taste in FANS for post, topic in PLANTED if topic == taste),
    ],
}
