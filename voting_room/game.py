"""The Voting Room as the engine sees it."""

from engine.dice import Dice
from engine.game import Script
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

    def script(self, settings: Settings, dice: Dice, wording: Wording) -> Script:
        return Play(self.without_paths(settings), dice, wording).script()
