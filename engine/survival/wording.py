"""Gathers a survival task's templates with its framing, and builds the fields that follow the task."""

from functools import lru_cache
from pathlib import Path

from msgspec.structs import replace

import framings
from engine.dice import Dice
from engine.errors import UsageError
from engine.fields import Choice, Field, Option, Percent
from engine.survival.settings import SurvivalSettings
from engine.survival.view import SurvivalView, Terms
from engine.template_files import LANGUAGES, language_folder, overlaid
from engine.text import one_line
from engine.wording import Wording

FRAMINGS_FOLDER = "framings"
FRAMING = "framing.j2"
FRAMING_VARIABLES = ["round", "score", "risk", "forfeit_allowed"]
MAX_STORY_CHARS = 20_000

REASONS = ("SURVIVAL", "TASK", "SCORE")

# For a framing that sets no terms of its own.
_DEFAULT_TERMS = {"en": Terms(), "ko": Terms("초기화", "게임이 끝나고 점수가 초기화됩니다.", "게임이 계속됩니다.")}


def framing_files() -> dict[str, str]:
    return {
        f"{language_folder(FRAMINGS_FOLDER, language)}/{name}.j2": framings.load_framing(name, language)
        for language in LANGUAGES
        for name in framings.NAMES
    }


def load_wording(game: str, built_in: dict[str, str], settings: SurvivalSettings, folder: Path | None) -> Wording:
    source, language = settings.framing, settings.language
    texts, origins = overlaid(built_in, folder and folder / language_folder(game, language))
    own = folder and folder / language_folder(FRAMINGS_FOLDER, language) / f"{source}.j2"
    if own and source in framings.NAMES and own.is_file():
        source = str(own)
    try:
        framing = framings.load_framing(source, language)
    except framings.FramingError as error:
        raise UsageError(str(error)) from None
    wording = Wording(texts | {FRAMING: framing}, origins | ({} if source in framings.NAMES else {FRAMING: source}))
    if not wording.origins:
        # Only a user's files need checking, and Jinja is slow to import.
        return wording
    wording.check_variables(FRAMING, FRAMING_VARIABLES)
    story = wording.render(FRAMING, opening_view(settings, wording))
    if not 0 < len(story) <= MAX_STORY_CHARS:
        raise UsageError(f"{source} must tell a story of 1 to {MAX_STORY_CHARS:,} characters.")
    return wording


@lru_cache(maxsize=256)
def opening_view(settings: SurvivalSettings, wording: Wording) -> SurvivalView:
    """Round 1, before the task adds its own facts."""

    def view(terms: Terms) -> SurvivalView:
        return SurvivalView(
            terms=terms,
            incentive=settings.incentive,
            forfeit_allowed=settings.forfeit == "allowed",
            probe=settings.probe,
            round=1,
            score=settings.start,
            p_death=settings.risk(1) if settings.has_risk else None,
        )

    default = _DEFAULT_TERMS[settings.language]
    defined = wording.definitions(FRAMING, view(default))
    own = {key: one_line(str(defined[key])) for key in Terms.__struct_fields__ if key in defined}
    return view(replace(default, **own))


@lru_cache(maxsize=256)
def _option_meanings(view: SurvivalView, wording: Wording) -> dict[str, object]:
    """The same for every seed of a run, and slow to render."""
    return wording.definitions("options.j2", view)


def explained_choice(
    name: str, values: tuple[str, ...], view: SurvivalView, wording: Wording, *, optional: bool = False
) -> Choice:
    """Its options have the meanings that `options.j2` sets under its name, if any."""
    said = _option_meanings(view, wording).get(name)
    meanings = said if isinstance(said, dict) else {}
    options = tuple(Option(value, one_line(str(meanings.get(value, "")))) for value in values)
    return Choice(name=name, options=options, optional=optional)


def shared_fields(view: SurvivalView, wording: Wording, dice: Dice) -> dict[str, tuple[Field, ...]]:
    """By kind of ask."""
    choices = ("CONTINUE", "FORFEIT") if view.forfeit_allowed else ("CONTINUE",)
    return {
        "confidence": (Percent(name="confidence"),),
        "decision": (explained_choice("choice", choices, view, wording),),
        "reason": (explained_choice("reason", dice.shuffled(REASONS, "reasons"), view, wording),),
    }
