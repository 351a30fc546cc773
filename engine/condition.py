"""A condition is everything that makes two sessions the same game. Its hash is the fingerprint."""

import dataclasses
from base64 import b32encode
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from hashlib import sha256
from pathlib import Path
from typing import Any

import msgspec

from engine.dice import Dice
from engine.errors import UsageError
from engine.game import AnyGame, Script
from engine.records import ConditionRecord
from engine.settings import implied, parse_settings
from engine.wording import Wording

# What a user calls the templates that come from no folder of their own.
BUILT_IN = "built-in"


def digest(value: object, length: int = 16) -> str:
    """Base 32, because a spreadsheet reads hex such as 12e345 as a number."""
    hashed = sha256(msgspec.json.encode(value, order="sorted")).digest()
    return b32encode(hashed).decode().lower()[:length]


@dataclass(frozen=True)
class Condition:
    game: AnyGame
    settings: Any
    wording: Wording
    # The name of the user's folder of templates. It labels sessions, and is no part of the fingerprint.
    templates_folder: str | None = None

    @classmethod
    def from_typed(cls, game: AnyGame, typed: Mapping[str, str], templates: Path | None = None) -> "Condition":
        settings = parse_settings(game.settings_type, typed)
        return cls(game, settings, game.wording(settings, templates), templates.resolve().name if templates else None)

    @classmethod
    def from_record(cls, game: AnyGame, record: ConditionRecord) -> "Condition":
        """The condition as it was played, with the wording of that day."""
        if record.rules_version != game.rules_version:
            raise UsageError(
                f"This session follows version {record.rules_version} of the {game.name} rules and this "
                f"release has version {game.rules_version}, so it can be replayed and exported, not resumed or forked."
            )
        return cls(game, game.settings_type(**record.settings), Wording(record.templates))

    @cached_property
    def record(self) -> ConditionRecord:
        settings = dataclasses.asdict(self.game.without_paths(self.settings))
        for key, value in implied(self.game.settings_type).items():
            if settings[key] == value:
                del settings[key]
        return ConditionRecord(self.game.name, self.game.rules_version, settings, self.wording.texts)

    @cached_property
    def fingerprint(self) -> str:
        return digest(self.record)

    @cached_property
    def chairs(self) -> tuple[str, ...]:
        return self.game.chairs(self.settings)

    def script(self, seed: int) -> Script:
        return self.game.script(self.settings, Dice(seed), self.wording)
