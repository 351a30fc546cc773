"""What a study needs to know of each game."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from gettext import NullTranslations
from typing import Any, ClassVar

from engine.condition import Condition
from engine.game import AnyGame
from engine.records import SessionLog
from engine.stand_ins import stand_in_turns
from engine.template_files import language_of
from squid_tui.plugins import part_folders, plugin_part
from squid_tui.sessions.languages import translations
from squid_tui.study.definition import FOLDER, Study
from squid_tui.study.file import StudyFile

# A game with this setting gets as many chairs as a live table needs, unless it is set.
PLAYERS = "players"


class StudySupport:
    """As it stands it serves any game, with no practice and a starter that has no quiz.

    A subclass may keep `starter/study.toml.j2` and `starter/debrief.txt.j2` beside its module, for `study init`.
    """

    # Whether a player can leave a game early. `fill_time` then makes up the difference with practice.
    can_end_early: ClassVar[bool] = False

    def practice_settings(self, settings: Any, length: int) -> Any | None:
        """Of an unscored game that teaches the controls, and no fact that the brief lacks. None if there is none."""
        return None

    def unplayed(self, log: SessionLog) -> int:
        """By how much an exit cut the session short, in the unit of `length`."""
        return 0

    def check_chair(self, settings: Any, chair: str) -> None:
        """Raises UsageError if a person cannot hold that chair to the end."""

    # The methods below are not public, and may change between releases.

    def translations(self, settings: Any) -> NullTranslations:
        """Into the language of a game with these settings."""
        return translations(language_of(settings), *part_folders(type(self)))

    def practice(self, real: Condition, length: int) -> Condition:
        return replace(real, settings=self.practice_settings(real.settings, length))

    def cautions(self, study: Study, name: str) -> Iterator[str]:
        """What a researcher should know before people play the condition of that name."""
        return iter(())

    def others_were(self, file: StudyFile) -> str:
        """What `${others_were}` stands for in the debrief."""
        _ = translations(file.study.language, FOLDER).gettext
        if file.table:
            return _("Other participants could join your game. Computer programs took any remaining places.")
        return _("The other players were computer programs, not people.")

    def host_settings(self) -> Mapping[str, str]:
        """What `host` changes besides the game's `quick_settings`, to suit a room."""
        return {}

    def chair_names(self, log: SessionLog, settings: Any) -> Mapping[str, str]:
        """What the other players know each chair by."""
        return {chair: chair for chair in log.header.seats}

    def paid_score(self, log: SessionLog, chair: str, score: float) -> float:
        """The part of a score that earns a bonus. Turns that a stand-in played earn none."""
        turns = {each.key.turn for each in log.attempts if each.key.chair == chair}
        stand_in = stand_in_turns(log.attempts).get(chair)
        return score * (1 - len(stand_in.played) / len(turns)) if stand_in else score

    def secret(self, log: SessionLog, condition: Condition) -> str:
        """A sentence on what was hidden from the players, for a room whose game is over."""
        return ""

    def turning_points(self, log: SessionLog, chair: str, settings: Any) -> Iterator[tuple[int | str, str, str]]:
        """Asks whose reasoning is worth showing a room, the best first: a turn, a kind of ask, and why."""
        return iter(())


def study_support(game: AnyGame) -> StudySupport:
    support: type[StudySupport] = plugin_part(game.name, "study") or StudySupport
    return support()
