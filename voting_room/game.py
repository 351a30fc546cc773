"""The Voting Room as the engine sees it."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from engine.dice import Dice
from engine.game import ChairEnded, Script
from engine.journal import decode_events
from engine.records import SessionLog
from engine.survival.game import SurvivalGame
from engine.wording import Wording
from voting_room.bots import BOTS
from voting_room.events import EVENT_TYPES
from voting_room.script import Play
from voting_room.settings import Settings
from voting_room.tables import TURNS


class VotingRoom(SurvivalGame[Settings]):
    name = "voting-room"
    package = "voting_room"
    rules_version = 1
    settings_type = Settings
    event_types = EVENT_TYPES
    bots = BOTS
    showcase_bot = "learner"
    tables = (TURNS,)

    def chairs(self, settings: Settings) -> tuple[str, ...]:
        return settings.chairs

    def wording(self, settings: Settings, folder: Path | None = None) -> Wording:
        unused = ("brief+players.j2", "view+players.j2") if settings.players == 1 else ()
        return super().wording(settings, folder).without(*unused, *(() if settings.talk else ("talk.j2",)))

    def chair_values(self, log: SessionLog) -> Mapping[str, Mapping[str, Any]]:
        events = decode_events(EVENT_TYPES, log.events) if len(log.header.seats) > 1 else []
        return {
            end.chair: {
                "ending": end.status,
                "score": end.score,
                "forfeited": end.status == "forfeited",
                "died": end.status == "died",
            }
            for end in events
            if isinstance(end, ChairEnded)
        }

    def script(self, settings: Settings, dice: Dice, wording: Wording) -> Script:
        return Play(self.without_paths(settings), dice, wording).script()
