"""A study with everything resolved. The store keeps it whole, so that no participant depends on a file."""

from collections.abc import Collection
from gettext import NullTranslations
from pathlib import Path, PurePath

from msgspec import Struct

from engine.condition import Condition, digest
from engine.dice import Dice
from engine.game import AnyGame
from engine.records import ConditionRecord, SeatSpec
from engine.survival.wording import FRAMING
from engine.wording import Wording
from squid_tui.plugins import find_game
from squid_tui.sessions.languages import translations
from squid_tui.sessions.seating import Seating, drawn_chair
from squid_tui.study.file import CheckQuestion, StudyFile

FOLDER = Path(__file__).parent


class Study(Struct, frozen=True, kw_only=True):
    file: StudyFile
    # By name, in the file's order.
    conditions: dict[str, ConditionRecord]
    seeds: list[int]
    sessions: int
    consent: str
    debrief: str
    # Who takes the other chairs, in a game that has any.
    company: SeatSpec | None = None
    # The person's chair, unless each seed draws it.
    chair: str | None = None
    # Who answers for the absent, in a study with `[table]`.
    stand_in: SeatSpec | None = None

    @property
    def name(self) -> str:
        return self.file.study.name

    @property
    def contact(self) -> str:
        return self.file.study.contact

    @property
    def game(self) -> AnyGame:
        return find_game(self.file.study.game)

    @property
    def translations(self) -> NullTranslations:
        return translations(self.file.study.language, FOLDER)

    def gettext(self, message: str) -> str:
        return self.translations.gettext(message)

    @property
    def person(self) -> SeatSpec:
        return SeatSpec(self.name, "human", "human")

    def condition(self, name: str) -> Condition:
        """It keeps the name of a framing's file, which is no part of the fingerprint."""
        record = self.conditions[name]
        condition = Condition.from_record(self.game, record)
        if record.settings.get("framing") != "custom":
            return condition
        typed = [*self.file.settings.items(), *self.file.conditions.get(name, {}).items()]
        *_, path = (value for key, value in typed if key.strip().lower() == "framing")
        wording = Wording(record.templates, {FRAMING: PurePath(str(path)).name})
        return Condition(self.game, condition.settings, wording)

    def fingerprint(self, name: str) -> str:
        return digest(self.conditions[name])

    @property
    def table_size(self) -> int:
        """How many people play one game together."""
        return self.file.table.people if self.file.table else 1

    def chairs_on(self, condition: Condition, seed: int) -> tuple[str, ...]:
        """The people's."""
        if self.file.table:
            return Dice(seed).shuffled(condition.chairs, "the people's chairs")[: self.table_size]
        return (self.chair or drawn_chair(condition.chairs, seed),)

    def check_questions(self, condition: str) -> list[CheckQuestion]:
        return [each for each in self.file.comprehension.questions if condition in (each.conditions or [condition])]


def seated(condition: Condition, chairs: Collection[str], player: SeatSpec, company: SeatSpec | None) -> Seating:
    return Seating({each: player if each in chairs or not company else company for each in condition.chairs}, player)
