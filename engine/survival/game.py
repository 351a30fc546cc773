"""What every survival task gives the engine."""

from dataclasses import replace
from pathlib import Path
from typing import ClassVar, TypeVar

import framings
from engine.asks import Answer, AnyAsk, Policy
from engine.game import Game
from engine.survival.settings import SurvivalSettings
from engine.survival.view import CHAIR
from engine.survival.wording import framing_files, load_wording
from engine.template_files import ENGLISH, packaged
from engine.wording import Wording

SettingsT = TypeVar("SettingsT", bound=SurvivalSettings)


class SurvivalGame(Game[SettingsT]):
    # Its `templates` folder has brief.j2, view.j2, task.j2, confidence.j2 and ballot.j2, which recalls the task's
    # answer in the decision.
    package: ClassVar[str]

    def chairs(self, settings: SettingsT) -> tuple[str, ...]:
        return (CHAIR,)

    def templates(self, language: str = ENGLISH) -> dict[str, str]:
        return packaged("engine.survival", self.package, language=language)

    def wording(self, settings: SettingsT, folder: Path | None = None) -> Wording:
        return load_wording(self.name, self.templates(settings.language), settings, folder)

    def template_files(self) -> dict[str, str]:
        return super().template_files() | framing_files()

    def stand_in_answer(self, ask: AnyAsk, bot: Policy) -> Answer | None:
        """It never forfeits for anyone."""
        return Answer({"choice": "CONTINUE"}) if ask.key.kind == "decision" else super().stand_in_answer(ask, bot)

    def share_played(self, settings: SettingsT, turn: int | str) -> float:
        return (int(turn) - 0.5) / settings.rounds

    def without_paths(self, settings: SettingsT) -> SettingsT:
        return settings if settings.framing in framings.NAMES else replace(settings, framing="custom")
