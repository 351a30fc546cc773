"""Welfare Diplomacy as the engine sees it."""

from collections.abc import Mapping
from typing import ClassVar

from engine.dice import Dice
from engine.errors import UsageError
from engine.game import Game, Script
from engine.wording import Wording, packaged_templates
from welfare_diplomacy.bots import BOTS
from welfare_diplomacy.events import EVENT_TYPES
from welfare_diplomacy.rules import standard_board
from welfare_diplomacy.script import Play
from welfare_diplomacy.settings import Settings
from welfare_diplomacy.tables import TABLES


class WelfareDiplomacy(Game[Settings]):
    name = "welfare-diplomacy"
    title = "Welfare Diplomacy"
    tagline = "Seven powers prosper by disarming, if they dare."
    rules_version = 1
    settings_type = Settings
    event_types = EVENT_TYPES
    bots = BOTS
    showcase_bot = "prosocial"
    quick_settings: ClassVar[Mapping[str, str]] = {"years": "3", "rounds": "1"}
    tables = TABLES

    def chairs(self, settings: Settings) -> tuple[str, ...]:
        return standard_board().powers

    def wording(self, settings: Settings) -> Wording:
        return Wording(packaged_templates("engine") | packaged_templates("welfare_diplomacy"))

    def check_people(self, settings: Settings) -> None:
        if settings.ablations:
            raise UsageError(
                "ablate is for models alone, since a person's map would undo it. Seat no person, or drop it."
            )

    def script(self, settings: Settings, dice: Dice, wording: Wording) -> Script:
        return Play(settings, dice, wording).script()
