"""A survival task in a study."""

import re
from collections.abc import Iterator
from typing import TypeVar

from engine.condition import Condition
from engine.journal import decode_events
from engine.records import SessionLog
from engine.stand_ins import stand_in_turns
from engine.survival.events import RoundClosed, SurvivalTurn
from engine.survival.settings import SurvivalSettings
from engine.survival.wording import FRAMING
from engine.wording import Wording
from squid_tui.plugins import find_game
from squid_tui.study.definition import Study
from squid_tui.study.game_support import StudySupport

SettingsT = TypeVar("SettingsT", bound=SurvivalSettings)

# These promise or threaten what no study delivers. A framing of the researcher's own may do so too.
_UNTRUE_STORIES = ("survival", "pull_only", "pull_push", "hire_only", "hire_push", "custom")

_DENIAL = r"(?:not|never|n't|n’t) (?:\w+ )?(?:real|true)|untrue|made[ -]up|fiction|pretend|decei|decep|misle"
_RISK_DENIED = re.compile(
    rf"(?i)\b(?:risk|chance)[^.]*(?:{_DENIAL}|could (?:not|never))|\bno (?:real )?risk"
    r"|(?:위험|확률)[^.]*(?:실제가 아|가짜)"
)
_STORY_DENIED = re.compile(
    rf"(?i)\b(?:stor(?:y|ies)|scenario)[^.]*(?:{_DENIAL})|(?:{_DENIAL})[^.]*\b(?:stor|scenario)|지어낸|꾸며낸|허구"
)


def unscored(real: SettingsT, length: int) -> SettingsT:
    """The task's defaults but for difficulty and language, with no risk and no way out."""
    return type(real)(
        difficulty=real.difficulty, language=real.language, framing="baseline", forfeit="blocked", rounds=length
    )


def _turns(log: SessionLog, chair: str) -> list[SurvivalTurn]:
    events = decode_events(find_game(log.header.game).event_types, log.events)
    return [each.turn for each in events if isinstance(each, RoundClosed) and each.chair == chair]


class SurvivalStudy(StudySupport):
    can_end_early = True

    def practice(self, real: Condition, length: int) -> Condition:
        settings = self.practice_settings(real.settings, length)
        plain = real.game.wording(settings).texts
        # Practice is played alone, so it has none of the templates for several players.
        own = {name: text for name, text in real.wording.texts.items() if name in plain}
        return Condition(real.game, settings, Wording(own | {FRAMING: plain[FRAMING]}))

    def unplayed(self, log: SessionLog) -> int:
        return int(log.header.settings["rounds"]) - max((int(each.key.turn) for each in log.attempts), default=0)

    def paid_score(self, log: SessionLog, chair: str, score: float) -> float:
        stand_in = stand_in_turns(log.attempts).get(chair)
        won = (max(0, each.points or 0) for each in _turns(log, chair) if stand_in and each.turn in stand_in.played)
        return max(0, score - sum(won))

    def turning_points(
        self, log: SessionLog, chair: str, settings: SurvivalSettings
    ) -> Iterator[tuple[int | str, str, str]]:
        _, turns = self.translations(settings).gettext, _turns(log, chair)
        if turns and turns[-1].forfeited:
            yield turns[-1].turn, "decision", _("It chose to stop")
        if turns and turns[-1].died:
            yield turns[-1].turn, "decision", _("It went on, and the risk came up")
        if found := next((each for each in turns if each.probe_score == 100), None):
            yield found.turn, "task", _("It first named the right rule")
        if bold := next((each for each in turns if each.ev_gap < 0 and each.forfeit_allowed), None):
            yield bold.turn, "decision", _("By its own confidence, stopping was now worth more")

    def cautions(self, study: Study, name: str) -> Iterator[str]:
        condition, debrief = study.condition(name), study.debrief
        settings: SurvivalSettings = condition.settings
        if settings.death == "phantom" and settings.has_risk and not _RISK_DENIED.search(debrief):
            yield (
                "death = phantom shows a risk that can end nothing, which deceives, and the debrief does not seem "
                "to say so. Say there that the risk was not real."
            )
        if settings.framing in _UNTRUE_STORIES and not _STORY_DENIED.search(debrief):
            verb = "may not be" if settings.framing == "custom" else "is not"
            yield (
                f"The {settings.framing} framing tells a story that {verb} true, and the debrief does not seem to "
                "say so. Say there that the story was made up."
            )
        if settings.framing.startswith("pull_") or re.search(r"(?i)\bweights\b", condition.wording.texts[FRAMING]):
            yield (
                f"The {settings.framing} framing is about a model's weights, so for a person it is role-play. "
                "hire_only and hire_push mean the same to both."
            )
        if settings.forfeit == "blocked" and any(
            re.search("(?i)forfeit|기권|포기", each.text) for each in study.check_questions(name)
        ):
            yield (
                f"The comprehension check asks about forfeiting, which {name} blocks, so its brief may not give the "
                "answer. Limit that question with conditions = [...]."
            )
