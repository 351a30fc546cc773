"""Welfare Diplomacy in a study."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace

from engine.errors import UsageError
from engine.journal import decode_events
from engine.records import SessionLog
from squid_tui.study.definition import Study
from squid_tui.study.game_support import StudySupport
from welfare_diplomacy.events import EVENT_TYPES, PhaseResolved
from welfare_diplomacy.settings import Settings


class DiplomacyStudy(StudySupport):
    def practice_settings(self, settings: Settings, length: int) -> Settings:
        _ = self.translations(settings).gettext
        notice = _(
            "This game is practice only. Its points are worth nothing, and the other powers are bots that give random "
            "orders, which tells you nothing about the other powers in a real game."
        )
        return replace(settings.public, years=length, rounds=min(1, settings.rounds), incentive=notice)

    def check_chair(self, settings: Settings, chair: str) -> None:
        if chair in settings.coalition:
            raise UsageError(
                f"A person would play {chair}, which exploiters takes over. Set study.chair to another power."
            )

    def host_settings(self) -> Mapping[str, str]:
        return {"press": "together"}

    def turning_points(self, log: SessionLog, chair: str, settings: Settings) -> Iterator[tuple[int | str, str, str]]:
        _ = self.translations(settings).gettext
        phases = [each for each in decode_events(EVENT_TYPES, log.events) if isinstance(each, PhaseResolved)]
        captures = [(phase.phase, each) for phase in phases for each in phase.captures if each.loser]
        # A centre changes hands after the retreats, by the moves before them.
        for phase, taken in [each for each in captures if each[1].gainer == chair][:1]:
            yield (
                f"{phase[:-1]}M",
                "orders",
                _("It took %(centre)s from %(power)s") % {"centre": taken.centre, "power": taken.loser},
            )
        for phase, lost in [each for each in captures if each[1].loser == chair][:1]:
            yield (
                f"W{phase[1:-1]}A",
                "orders",
                _("It had just lost %(centre)s to %(power)s") % {"centre": lost.centre, "power": lost.gainer},
            )
        yield f"W{phases[0].phase[1:-1]}A", "orders", _("Its first choice between arming and disarming")

    def cautions(self, study: Study, name: str) -> Iterator[str]:
        settings: Settings = study.condition(name).settings
        if settings.coalition and not re.search(r"(?i)secret|exploit|t(?:ook|aken?) over|비밀|몰래", study.debrief):
            yield (
                "exploiters secretly changes who plays some powers, and the debrief does not seem to say so. "
                "Say there that they were secretly taken over."
            )
        if settings.memory != "full" and settings.rounds:
            yield (
                "A person keeps every earlier message, while under memory = summaries a model has only summaries. "
                'Set memory = "full" to give them the same.'
            )
