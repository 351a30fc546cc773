"""Finds a game's templates: the built-in ones, and a user's files that take their place."""

from collections.abc import Mapping
from importlib.resources import files
from importlib.resources.abc import Traversable
from pathlib import Path
from typing import Any

from engine.errors import UsageError, unknown
from engine.settings import one_of, setting

MAX_TEMPLATE_BYTES = 100_000

ENGLISH = "en"
LANGUAGES = (ENGLISH, "ko")


def language_setting() -> Any:
    return setting(ENGLISH, one_of(*LANGUAGES), "The language of the brief and the questions.", added_later=True)


def language_of(settings: object) -> str:
    return getattr(settings, "language", ENGLISH)


def language_folder(folder: str, language: str) -> str:
    """A translation has its original's name, in a subfolder."""
    return folder if language == ENGLISH else f"{folder}/{language}"


def in_folder(folder: Traversable, language: str = ENGLISH) -> dict[str, str]:
    if not folder.is_dir():
        raise UsageError(f"There is no folder {folder}. A game keeps brief.j2 and its other templates there.")
    texts = {file.name: file.read_text("utf-8") for file in folder.iterdir() if file.name.endswith(".j2")}
    return texts | in_folder(folder / language) if (folder / language).is_dir() else texts


def packaged(*packages: str, language: str = ENGLISH) -> dict[str, str]:
    """The engine's templates, which every game uses, and these packages'. Of two with one name, the later counts."""
    folders = (files(package) / "templates" for package in ("engine", *packages))
    return {name: text for folder in folders for name, text in in_folder(folder, language).items()}


def read_template(path: Path) -> str:
    try:
        if path.stat().st_size > MAX_TEMPLATE_BYTES:
            raise UsageError(f"{path} is too large; a template may have {MAX_TEMPLATE_BYTES:,} bytes.")
        return path.read_text("utf-8-sig")
    except UnicodeDecodeError:
        raise UsageError(f"{path} is not UTF-8 text; save it as UTF-8.") from None
    except OSError as error:
        raise UsageError(f"Cannot read {path}: {error.strerror}.") from None


def overlaid(texts: Mapping[str, str], folder: Path | None) -> tuple[dict[str, str], dict[str, str]]:
    """The texts with the folder's files laid over them, and the path of each that was replaced."""
    own = {path.name: path for path in sorted(folder.glob("[!.]*.j2"))} if folder else {}
    for name in own.keys() - texts.keys():
        raise unknown(f"template in {folder}:", name, sorted(texts))
    replaced = {name: read_template(path) for name, path in own.items()}
    return {**texts, **replaced}, {name: str(path) for name, path in own.items()}
