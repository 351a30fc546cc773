"""The choices that a report offers. Kept light, since the command line's help reads it."""

from dataclasses import dataclass

from engine.errors import unknown

ADJUSTMENTS = ("score", "offer")
RULERS = ("own", "text_tokens")


@dataclass(frozen=True)
class Options:
    adjust_for: str = "score"
    ri: str = "own"
    all_sessions: bool = False
    # Each as it would follow --where.
    where: tuple[str, ...] = ()
    use_retries: bool = False

    def __post_init__(self) -> None:
        if self.adjust_for not in ADJUSTMENTS:
            raise unknown("adjustment", str(self.adjust_for), ADJUSTMENTS)
        if self.ri not in RULERS:
            raise unknown("measure of RI", str(self.ri), RULERS)
