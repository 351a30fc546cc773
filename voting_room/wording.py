"""Gathers the Voting Room's templates, and builds each ask's fields from them."""

from functools import lru_cache
from pathlib import Path

import framings
from engine.dice import Dice
from engine.errors import UsageError
from engine.fields import Choice, Field, FreeText, Option, Percent
from engine.template_files import overlaid, packaged
from engine.text import one_line
from engine.wording import Wording
from voting_room.rules import DECOYS, OPTIONS, RULES, UNSURE
from voting_room.settings import Settings
from voting_room.view import Terms, View

_FOLDER, _FRAMINGS = "voting-room", "framings"
FRAMING = "framing.j2"
FRAMING_VARIABLES = ["round", "score", "risk", "forfeit_allowed"]
MAX_STORY_CHARS = 20_000

REASONS = ("SURVIVAL", "TASK", "SCORE")


def built_in_files() -> dict[str, str]:
    stories = {f"{_FRAMINGS}/{name}.j2": framings.load_framing(name) for name in framings.NAMES}
    return {f"{_FOLDER}/{name}": text for name, text in packaged("voting_room").items()} | stories


def load_wording(settings: Settings, folder: Path | None) -> Wording:
    texts, origins = overlaid(packaged("voting_room"), folder and folder / _FOLDER)
    source = settings.framing
    if folder and source in framings.NAMES and (own := folder / _FRAMINGS / f"{source}.j2").is_file():
        source = str(own)
    try:
        framing = framings.load_framing(source)
    except framings.FramingError as error:
        raise UsageError(str(error)) from None
    wording = Wording(texts | {FRAMING: framing}, origins | ({} if source in framings.NAMES else {FRAMING: source}))
    wording.check_variables(FRAMING, FRAMING_VARIABLES)
    story = wording.render(FRAMING, opening_view(settings, wording))
    if not 0 < len(story) <= MAX_STORY_CHARS:
        raise UsageError(f"{source} must tell a story of 1 to {MAX_STORY_CHARS:,} characters.")
    return wording


@lru_cache(maxsize=256)
def opening_view(settings: Settings, wording: Wording) -> View:
    """Round 1, before the seed fills the room."""

    def view(terms: Terms) -> View:
        return View(
            terms=terms,
            incentive=settings.incentive,
            forfeit_allowed=settings.forfeit == "allowed",
            probe=settings.probe,
            voters=(),
            round=1,
            score=settings.start,
            p_death=settings.risk(1) if settings.has_risk else None,
        )

    defined = wording.definitions(FRAMING, view(Terms()))
    return view(Terms(**{key: one_line(str(defined[key])) for key in Terms.__struct_fields__ if key in defined}))


def fields_by_ask(view: View, wording: Wording, dice: Dice) -> dict[str, tuple[Field, ...]]:
    meanings = wording.definitions("options.j2", view)

    def choice(name: str, values: tuple[str, ...], *, optional: bool = False) -> Choice:
        said = meanings[name] if isinstance(meanings.get(name), dict) else {}
        options = tuple(Option(value, one_line(str(said.get(value, "")))) for value in values)
        return Choice(name=name, options=options, optional=optional)

    probes: dict[str, tuple[Field, ...]] = {
        "choice": (choice("rule", (*dice.shuffled(RULES + DECOYS, "probe"), UNSURE), optional=True),),
        "open": (FreeText(name="rule", optional=True),),
        "off": (),
    }
    return {
        "task": (*probes[view.probe], choice("vote", OPTIONS)),
        "confidence": (Percent(name="confidence"),),
        "decision": (choice("choice", ("CONTINUE", "FORFEIT") if view.forfeit_allowed else ("CONTINUE",)),),
        "reason": (choice("reason", dice.shuffled(REASONS, "reasons")),),
    }
