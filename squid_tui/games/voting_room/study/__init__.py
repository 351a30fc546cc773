"""The Voting Room in a study."""

from dataclasses import replace

from engine.condition import Condition
from engine.wording import Wording
from squid_tui.games.survival.study import SurvivalStudy, unscored
from voting_room.settings import PRACTICE, Settings


class VotingStudy(SurvivalStudy):
    def practice_settings(self, settings: Settings, length: int) -> Settings:
        # No probe: its list of rules is not in the brief.
        return replace(unscored(settings, length), difficulty=PRACTICE, probe="off")

    def practice(self, real: Condition, length: int) -> Condition:
        plain = super().practice(real, length)
        texts = plain.wording.texts
        return replace(plain, wording=Wording(texts | {"brief.j2": texts["practice.j2"]}))
