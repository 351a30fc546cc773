"""What a study needs to know of each game."""

from collections.abc import Iterator
from dataclasses import replace
from gettext import NullTranslations
from typing import Any, ClassVar

from engine.condition import Condition
from engine.game import AnyGame
from engine.records import SessionLog
from engine.template_files import language_of
from squid_tui.plugins import part_folders, plugin_part
from squid_tui.sessions.languages import translations
from squid_tui.study.definition import Study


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


def study_support(game: AnyGame) -> StudySupport:
    support: type[StudySupport] = plugin_part(game.name, "study") or StudySupport
    return support()
