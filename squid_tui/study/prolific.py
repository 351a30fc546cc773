"""Checks the token with which Prolific signs a participant's address, against keys that were saved to a file."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from engine.errors import UsageError
from squid_tui.study.admission import Refused

if TYPE_CHECKING:
    from jwt import PyJWKSet

PARAMETERS = ("PROLIFIC_PID", "STUDY_ID", "SESSION_ID")
TOKEN_PARAMETER = "prolific_token"
MAX_KEYS_BYTES = 100_000
# For a server whose clock is a little off.
_LEEWAY_SECONDS = 30


def read_keys(path: Path) -> "PyJWKSet":
    try:
        import jwt
    except ImportError:
        raise UsageError("It needs the extra `web`. In squid-tui's folder, run: pip install '.[web]'") from None
    try:
        if path.stat().st_size > MAX_KEYS_BYTES:
            raise UsageError(f"{path} is larger than {MAX_KEYS_BYTES:,} bytes, so it is no key set.")
        return jwt.PyJWKSet.from_json(path.read_text("utf-8-sig"))
    except OSError as error:
        raise UsageError(f"Cannot read {path}: {error.strerror}. Save Prolific's key set there.") from None
    except (jwt.PyJWTError, ValueError, AttributeError, TypeError):
        raise UsageError(
            f'{path} holds no usable key. Save the key set that Prolific publishes: JSON with a list "keys".'
        ) from None


def check_signature(query: Mapping[str, str], keys: Path, audiences: Sequence[str]) -> None:
    """The file is read each time, so a newer key set needs no restart."""
    import jwt

    token, known = query.get(TOKEN_PARAMETER, ""), read_keys(keys)
    try:
        key = known[jwt.get_unverified_header(token)["kid"]]
        claims = jwt.decode(
            token, key, ["RS256"], {"require": ["exp", "aud"]}, audience=audiences, leeway=_LEEWAY_SECONDS
        )
    except jwt.ExpiredSignatureError:
        raise Refused("expired") from None
    except (jwt.PyJWTError, KeyError, ValueError) as error:
        raise Refused("unsigned") from error
    signed = claims.get("prolific")
    if not isinstance(signed, dict) or any(signed.get(name) != query.get(name) for name in PARAMETERS):
        raise Refused("unsigned")
