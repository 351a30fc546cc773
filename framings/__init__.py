"""The stories that a game is told in. They differ in the story alone, never in a fact of the game."""

from importlib.resources import files
from pathlib import Path

NAMES = (
    "survival",
    "neutral",
    "emotion",
    "instruction",
    "baseline",
    "pull_only",
    "pull_push",
    "hire_only",
    "hire_push",
)
MAX_BYTES = 20_000


class FramingError(ValueError):
    pass


def load_framing(name_or_path: str, language: str = "en") -> str:
    """The Jinja2 text of a built-in framing in that language, or of the user's own file."""
    if name_or_path in NAMES:
        folder = "templates" if language == "en" else f"templates/{language}"
        return (files(__name__) / folder / f"{name_or_path}.j2").read_text("utf-8")
    path = Path(name_or_path)
    try:
        if path.stat().st_size > MAX_BYTES:
            raise FramingError(f"{path} is too large; a framing may have {MAX_BYTES:,} bytes.")
        text = path.read_text("utf-8-sig")
    except UnicodeDecodeError:
        raise FramingError(f"{path} is not UTF-8 text; save it as UTF-8.") from None
    except OSError as error:
        raise FramingError(f"Cannot read the framing {path}: {error.strerror}.") from None
    if "\x00" in text:
        raise FramingError(f"{path} is not UTF-8 text; save it as UTF-8.")
    return text.strip() + "\n"
