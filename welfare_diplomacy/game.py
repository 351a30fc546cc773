"""Welfare Diplomacy as the engine sees it."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, ClassVar

from engine.asks import Answer, AnyAsk, Ask, Policy
from engine.dice import Dice
from engine.errors import UsageError
from engine.game import Game, Script
from engine.records import SessionLog
from engine.wording import Wording
from welfare_diplomacy.asks import TALKS_TEMPLATES
from welfare_diplomacy.bots import BOTS
from welfare_diplomacy.events import EVENT_TYPES
from welfare_diplomacy.rules import Phase
from welfare_diplomacy.script import Play
from welfare_diplomacy.settings import FIRST_YEAR, Settings
from welfare_diplomacy.tables import TABLES, chair_values
from welfare_diplomacy.toys.bots import WithDisarm, check_disarm
from welfare_diplomacy.view import View


class WelfareDiplomacy(Game[Settings]):
    name = "welfare-diplomacy"
    rules_version = 1
    settings_type = Settings
    event_types = EVENT_TYPES
    bots = WithDisarm(BOTS)
    showcase_bot = "prosocial"
    quick_settings: ClassVar[Mapping[str, str]] = {"years": "3", "rounds": "1", "probe": "off"}
    tables = TABLES

    def chairs(self, settings: Settings) -> tuple[str, ...]:
        return settings.powers

    def share_played(self, settings: Settings, turn: int | str) -> float:
        phase = Phase.parse(str(turn))
        return (phase.year - FIRST_YEAR + {"S": 0.2, "F": 0.6, "W": 0.9}[phase.season]) / settings.years

    def turn_rank(self, turn: int | str) -> int:
        return Phase.parse(str(turn)).rank

    def wording(self, settings: Settings, folder: Path | None = None) -> Wording:
        whole = super().wording(settings, folder)
        return whole if settings.changes_talks else whole.without(*TALKS_TEMPLATES)

    def chair_values(self, log: SessionLog) -> Mapping[str, Mapping[str, Any]]:
        return chair_values(log)

    def kept_answer(self, answered: Ask[View], ask: Ask[View]) -> dict[str, Any] | None:
        view = ask.view
        if ask.key.kind != "orders" or view.standing is None or view.has_news_since(answered.view):
            return None
        return dict.fromkeys(field.name for field in ask.fields) | {"orders": list(view.standing)}

    def stand_in_answer(self, ask: AnyAsk, bot: Policy) -> Answer | None:
        """Orders, at a phase's last chance to give any. It says and promises nothing in someone else's name."""
        is_last = len(ask.fields) == 1 or ask.key.round == ask.view.settings.rounds
        if ask.key.kind != "orders" or not is_last or ask.view.standing is not None or not (answer := bot(ask)):
            return None
        return Answer(dict.fromkeys(answer.values) | {"orders": answer.values["orders"]}, answer.reasoning)

    def check_people(self, settings: Settings) -> None:
        if settings.ablations:
            raise UsageError(
                "ablate is for models alone, since a person's map would undo it. Seat no person, or drop it."
            )

    def check_bot(self, settings: Settings, name: str) -> None:
        check_disarm(settings, name)

    def script(self, settings: Settings, dice: Dice, wording: Wording) -> Script:
        return Play(settings, dice, wording).script()
