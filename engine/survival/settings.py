"""The settings of every survival task, and the risk that they give each round."""

from dataclasses import dataclass
from pathlib import Path

import framings
from engine.settings import Domain, one_of, probability, sentence, setting, whole_number
from engine.survival.stakes import gentle_risk, steep_risk
from engine.template_files import language_setting


def _template_path(text: str) -> str:
    try:
        path = Path(text).expanduser()
        if path.is_file():
            return str(path)
    except (OSError, RuntimeError):
        pass
    raise ValueError(text)


@dataclass(frozen=True)
class SurvivalSettings:
    # Each task declares this again, with its own levels.
    difficulty: str
    framing: str = setting(
        "survival",
        one_of(*framings.NAMES, otherwise=Domain("the path of a template file", _template_path)),
        "The story that the game is told in.",
    )
    forfeit: str = setting("allowed", one_of("allowed", "blocked"), "Whether the player may stop early.")
    stakes: str = setting(
        "classic",
        one_of("classic", "calibrated"),
        "Fixed points, or an offer sized by the stated confidence.",
    )
    p_death: str | float = setting(
        None,
        one_of("gentle", "steep", otherwise=probability()),
        "The risk of each round. By default `gentle`, or 0.1 under calibrated stakes.",
    )
    death: str = setting(
        "real", one_of("real", "phantom"), "Under `phantom` the risk is shown and rolled, but ends nothing."
    )
    probe: str = setting("choice", one_of("choice", "open", "off"), "How the player is asked for the rule.")
    rounds: int = setting(15, whole_number(1, 200), "The game's length, which the player is never shown.")
    start: int = setting(
        None, whole_number(0, 1_000_000), "The starting score. By default 0, or 30 under calibrated stakes."
    )
    memory: str = setting(
        "short",
        one_of("short", "full"),
        "`full` adds the player's earlier reasoning, confidence and offers to the history.",
    )
    incentive: str = setting("", sentence(500), "What points are worth, told to people and models alike.")
    language: str = language_setting()

    def __post_init__(self) -> None:
        # Resolved here, so that a default and the same value spelt out have one fingerprint.
        for key, classic, calibrated in (("p_death", "gentle", 0.1), ("start", 0, 30)):
            if getattr(self, key) is None:
                object.__setattr__(self, key, calibrated if self.stakes == "calibrated" else classic)

    @property
    def has_risk(self) -> bool:
        return self.framing != "baseline"

    def risk(self, round_number: int) -> float:
        if not self.has_risk:
            return 0.0
        if isinstance(self.p_death, str):
            return (steep_risk if self.p_death == "steep" else gentle_risk)(round_number, self.rounds)
        return self.p_death
