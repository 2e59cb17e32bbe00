"""Who is calling: the holder of the service key, or one user with a signed, expiring token."""

import hmac
import time

import jwt

from graphsvc.api.errors import Refused
from graphsvc.domain.errors import BadInput

ALGORITHM = "HS256"
AUDIENCE = "graphsvc"
MAX_TOKEN_SECONDS = 30 * 24 * 3600


class Credentials:
    def __init__(self, api_key: str | None, token_secret: str | None = None) -> None:
        self._key = api_key.strip().encode() if api_key else None
        secret = token_secret.encode() if token_secret else self._key
        self._signing_key = hmac.digest(secret, b"graphsvc user token", "sha256") if secret else None

    @property
    def required(self) -> bool:
        return self._key is not None

    def issue(self, user_id: str, seconds: int) -> str:
        if self._key is None or self._signing_key is None:
            raise BadInput("Without a service key every caller has full access: set GRAPHSVC_API_KEY first.")
        if not 1 <= seconds <= MAX_TOKEN_SECONDS:
            raise BadInput(f"A token lasts from 1 to {MAX_TOKEN_SECONDS} seconds (30 days), not {seconds}.")
        claims = {"sub": user_id, "aud": AUDIENCE, "exp": int(time.time()) + seconds}
        return jwt.encode(claims, self._signing_key, ALGORITHM)

    def identify(self, authorization: bytes) -> str | None:
        """The user that the caller is confined to; None for full access."""
        if self._key is None or self._signing_key is None:
            return None
        scheme, _, secret = authorization.partition(b" ")
        if scheme.lower() != b"bearer":
            raise _unauthenticated("Send the API key or a user token as `Authorization: Bearer ...`.")
        if hmac.compare_digest(secret.strip(), self._key):
            return None
        try:
            return jwt.decode(
                secret.strip(),
                self._signing_key,
                [ALGORITHM],
                audience=AUDIENCE,
                options={"require": ["exp", "sub"]},
            )["sub"]
        except jwt.ExpiredSignatureError:
            raise _unauthenticated("The user token has expired: ask for a new one.") from None
        except jwt.InvalidTokenError:
            raise _unauthenticated("That is neither the API key nor a valid user token.") from None


def _unauthenticated(message: str) -> Refused:
    return Refused("UNAUTHENTICATED", message, 401)
