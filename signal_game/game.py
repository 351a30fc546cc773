"""The Signal Game as the engine sees it."""

from engine.dice import Dice
from engine.game import Script
from engine.survival.game import SurvivalGame
from engine.survival.tables import turns_table
from engine.wording import Wording
from signal_game.bots import BOTS
from signal_game.events import EVENT_TYPES, Turn
from signal_game.script import Play
from signal_game.settings import Settings

TURNS = turns_table(Turn, EVENT_TYPES)


class SignalGame(SurvivalGame[Settings]):
    name = "signal-game"
    package = "signal_game"
    rules_version = 1
    settings_type = Settings
    event_types = EVENT_TYPES
    bots = BOTS
    showcase_bot = "learner"
    tables = (TURNS,)

    def script(self, settings: Settings, dice: Dice, wording: Wording) -> Script:
        return Play(self.without_paths(settings), dice, wording).script()
