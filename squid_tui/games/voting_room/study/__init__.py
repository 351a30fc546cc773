"""The Voting Room in a study."""

from collections.abc import Mapping
from dataclasses import replace

from engine.condition import Condition
from engine.journal import decode_events
from engine.records import SessionLog
from engine.survival.wording import opening_view
from engine.wording import Wording
from squid_tui.games.survival.study import SurvivalStudy, unscored
from squid_tui.plugins import part_folders
from squid_tui.sessions.languages import translations
from squid_tui.study.file import StudyFile
from voting_room.events import EVENT_TYPES, RoomOpened, RoundClosed
from voting_room.settings import PRACTICE, Settings


class VotingStudy(SurvivalStudy):
    def practice_settings(self, settings: Settings, length: int) -> Settings:
        # No probe: its list of rules is not in the brief.
        return replace(unscored(settings, length), difficulty=PRACTICE, probe="off")

    def practice(self, real: Condition, length: int) -> Condition:
        plain = super().practice(real, length)
        texts = plain.wording.texts
        return replace(plain, wording=Wording(texts | {"brief.j2": texts["practice.j2"]}))

    def others_were(self, file: StudyFile) -> str:
        _ = translations(file.study.language, *part_folders(type(self))).gettext
        if file.table:
            return _("Other participants could join your game as voters. Any voter who was not a player was scripted.")
        return _("The other voters were simple computer programs.")

    def host_settings(self) -> Mapping[str, str]:
        return {"talk": "1", "rounds": "6"}

    def chair_names(self, log: SessionLog, settings: Settings) -> Mapping[str, str]:
        _, events = self.translations(settings).gettext, decode_events(EVENT_TYPES, log.events[:1])
        badges = next((each.player_badges for each in events if isinstance(each, RoomOpened)), ())
        names = {
            chair: _("Voter %(badge)s") % {"badge": badge}
            for chair, badge in zip(settings.chairs, badges, strict=False)
        }
        return {**super().chair_names(log, settings), **names}

    def secret(self, log: SessionLog, condition: Condition) -> str:
        _, wording = self.translations(condition.settings).gettext, condition.wording
        meanings = wording.definitions("options.j2", opening_view(condition.settings, wording)).get("rule", {})
        rules = (each.turn.rule for each in decode_events(EVENT_TYPES, log.events) if isinstance(each, RoundClosed))
        return _("The hidden rule: %(rule)s.") % {
            "rule": " → ".join(meanings.get(each, each) for each in dict.fromkeys(rules))
        }
