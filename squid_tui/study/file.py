"""A study file, as it is written. These are also part of the stored format: add keys with defaults."""

import re
from typing import Annotated, Literal

from msgspec import Meta, Struct

MAX_PARTICIPANTS = 5000
MAX_ANSWER_CHARS = 2000

_Name = Annotated[str, Meta(min_length=1, max_length=60)]
_Line = Annotated[str, Meta(min_length=1, max_length=500)]
_Money = Annotated[float, Meta(ge=0, le=1_000_000)]
_Minutes = Annotated[float, Meta(gt=0, le=1_000_000)]
_Options = Annotated[list[_Line], Meta(max_length=20)]

Settings = dict[str, str | int | float]


class About(Struct, frozen=True, kw_only=True):
    name: _Name
    game: str
    contact: _Line
    participants: Annotated[int, Meta(ge=1, le=MAX_PARTICIPANTS)]
    seeds: str | int | list[int]
    design: Literal["between", "within"] = "between"
    sessions: Annotated[int, Meta(ge=1, le=20)] | None = None
    practice: Annotated[int, Meta(ge=0, le=20)] = 0
    fill_time: bool = False
    abandoned_minutes: _Minutes = 60
    consent: str = "consent.txt"
    debrief: str = "debrief.txt"
    templates: str | None = None
    company: str | None = None
    chair: str | None = None
    language: str = "en"


class Pay(Struct, frozen=True, kw_only=True):
    currency: Annotated[str, Meta(min_length=1, max_length=12)] = "GBP"
    base: _Money = 0
    per_point: _Money = 0
    cap: _Money | None = None
    withdrawal: _Money = 0


class Codes(Struct, frozen=True, kw_only=True):
    """By outcome."""

    completed: _Name | None = None
    withdrawn: _Name | None = None
    screened_out: _Name | None = None
    declined: _Name | None = None
    # For someone who found no table. Without it they get the code of `withdrawn`.
    released: _Name | None = None


class Question(Struct, frozen=True, kw_only=True):
    name: _Name
    text: _Line
    options: _Options = []
    number: bool = False
    required: bool = False


def typed_number(text: str) -> float | None:
    """The answer to a question that has `number`, if the text is one."""
    return float(text) if re.fullmatch(r"-?\d{1,12}(\.\d{1,12})?", text.strip()) else None


class CheckQuestion(Struct, frozen=True, kw_only=True):
    text: _Line
    options: _Options
    answer: _Line
    conditions: list[str] = []


class Comprehension(Struct, frozen=True, kw_only=True):
    tries: Annotated[int, Meta(ge=1, le=10)] = 2
    questions: Annotated[list[CheckQuestion], Meta(max_length=20)] = []


class Flags(Struct, frozen=True, kw_only=True):
    pasted_chars: Annotated[int, Meta(ge=1)] = 50
    blurs: Annotated[int, Meta(ge=1)] = 5
    fast_seconds: Annotated[float, Meta(ge=0, le=3600)] = 0.5
    fast_share: Annotated[float, Meta(gt=0, le=1)] = 0.5


class Web(Struct, frozen=True, kw_only=True):
    max_connections: Annotated[int, Meta(ge=1, le=1000)] = 30
    idle_minutes: _Minutes = 15


class Prolific(Struct, frozen=True, kw_only=True):
    study_id: _Name
    completion_url: _Line = "https://app.prolific.com/submissions/complete?cc={code}"
    # A file with the key set by which signed addresses are checked.
    keys: str | None = None


class Table(Struct, frozen=True, kw_only=True):
    people: Annotated[int, Meta(ge=2, le=100)]
    company: str | None = None
    wait_minutes: Annotated[float, Meta(gt=0, le=120)] = 5
    short: Literal["fill", "release"] = "fill"
    # 0 for no deadline.
    answer_seconds: Annotated[float, Meta(ge=0, le=86_400)] = 60
    stand_in: str | None = None
    # For each minute in the lobby.
    waiting_pay: _Money = 0


class StudyFile(Struct, frozen=True, kw_only=True):
    study: About
    settings: Settings = {}
    conditions: Annotated[dict[str, Settings], Meta(max_length=20)] = {}
    pay: Pay = Pay()
    codes: Codes = Codes()
    comprehension: Comprehension = Comprehension()
    before: Annotated[list[Question], Meta(max_length=100)] = []
    after: Annotated[list[Question], Meta(max_length=100)] = []
    flags: Flags = Flags()
    # Why, by pseudonym.
    exclude: dict[str, _Line] = {}
    web: Web = Web()
    prolific: Prolific | None = None
    table: Table | None = None
