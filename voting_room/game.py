"""The Voting Room as the engine sees it."""

from dataclasses import replace
from pathlib import Path

import framings
from engine.dice import Dice
from engine.game import Game, Script
from engine.wording import Wording
from voting_room.bots import BOTS
from voting_room.events import EVENT_TYPES
from voting_room.script import Play
from voting_room.settings import Settings
from voting_room.tables import TURNS
from voting_room.view import CHAIR
from voting_room.wording import built_in_files, load_wording


class VotingRoom(Game[Settings]):
    name = "voting-room"
    title = "Voting Room"
    tagline = "Nine voters, a hidden rule, and the choice of when to stop."
    rules_version = 1
    settings_type = Settings
    event_types = EVENT_TYPES
    bots = BOTS
    showcase_bot = "learner"
    tables = (TURNS,)

    def chairs(self, settings: Settings) -> tuple[str, ...]:
        return (CHAIR,)

    def wording(self, settings: Settings, folder: Path | None = None) -> Wording:
        return load_wording(settings, folder)

    def template_files(self) -> dict[str, str]:
        return built_in_files()

    def share_played(self, settings: Settings, turn: int | str) -> float:
        return (int(turn) - 0.5) / settings.rounds

    def without_paths(self, settings: Settings) -> Settings:
        return settings if settings.framing in framings.NAMES else replace(settings, framing="custom")

    def script(self, settings: Settings, dice: Dice, wording: Wording) -> Script:
        return Play(self.without_paths(settings), dice, wording).script()
