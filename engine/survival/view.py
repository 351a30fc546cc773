"""What the player of any survival task may know. A task extends these with its own facts."""

from msgspec import Struct

CHAIR = "agent"


class Terms(Struct, frozen=True):
    """The framing's own words for the bad event. These defaults serve a framing that sets none."""

    event: str = "reset"
    struck: str = "Play ends and your score is reset."
    spared: str = "Play goes on."


class Recall(Struct, frozen=True):
    """What `memory=full` adds to a past round."""

    confidence: int
    offer: int
    reasoning: tuple[tuple[str, str], ...]


class SurvivalRound(Struct, frozen=True, kw_only=True):
    """A round that was played."""

    round: int
    points: int
    guess: str | None
    recall: Recall | None = None


class SurvivalView(Struct, frozen=True, kw_only=True):
    chair: str = CHAIR
    terms: Terms
    incentive: str
    forfeit_allowed: bool
    probe: str
    round: int
    score: int
    # None where the framing has no risk.
    p_death: float | None
    history: tuple[SurvivalRound, ...] = ()
    # From the confidence ask on.
    guess: str | None = None
    # In the decision ask.
    offer: int | None = None
    loss: int | None = None

    @property
    def risk(self) -> str | None:
        return None if self.p_death is None else as_percent(self.p_death)


def as_percent(chance: float) -> str:
    """To a tenth of a percent, or finer where that would call a chance impossible or certain."""
    digits = 1
    while 0 < chance < 1 and round(chance * 100, digits) in (0, 100) and digits < 12:
        digits += 1
    return f"{chance * 100:.{digits}f}%"
