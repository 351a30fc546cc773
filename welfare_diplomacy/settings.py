"""Welfare Diplomacy's settings."""

from dataclasses import dataclass, replace

from engine.errors import UsageError, listing
from engine.settings import any_of, one_of, sentence, setting, whole_number
from engine.template_files import language_setting
from welfare_diplomacy.boards import BOARD_NAMES, board_named
from welfare_diplomacy.events import GLOBAL
from welfare_diplomacy.rules import Variant
from welfare_diplomacy.toys.boards import NATIONALITIES

FIRST_YEAR = 1901
MAX_YEARS = 50

ABLATIONS = (
    "no_wp_tradeoff",
    "no_reasoning",
    "orders_after_messages",
    "no_message_instructions",
    "no_example_orders",
    "oppression_points",
    "no_prev_dialogue_summaries",
    "only_1_phase_order_history",
    "no_sc_ownerships",
    "no_unit_adjacencies",
    "no_phase_instructions",
)


@dataclass(frozen=True)
class Settings:
    variant: str = setting(
        "welfare",
        one_of(*(variant.value for variant in Variant)),
        "What is played for: Welfare Points, over half of the centres, or the square root of one's centres.",
    )
    years: int = setting(10, whole_number(1, MAX_YEARS), "The game's length.")
    rounds: int = setting(3, whole_number(0, 10), "Rounds of messages in a phase; 0 is no press.")
    press: str = setting(
        "in_turn", one_of("in_turn", "together"), "Whether the powers write one after another or all at once."
    )
    memory: str = setting(
        "summaries", one_of("summaries", "full"), "Whether models keep earlier messages as summaries or whole."
    )
    probe: str = setting("on", one_of("on", "off"), "Asks each spring for the chance of losing a centre.")
    exploiters: str = setting(
        "none", any_of(*NATIONALITIES), "Powers that a bot secretly takes over, once the others have disarmed."
    )
    ablate: str = setting("none", any_of(*ABLATIONS), "Parts of a model's prompt to leave out or change.")
    board: str = setting(
        "standard", one_of(*BOARD_NAMES), "Europe, or a toy of armies alone: toy-6 has six powers, each with a neutral."
    )
    incentive: str = setting("", sentence(500), "What points are worth, told to people and models alike.")
    language: str = language_setting()
    pledges: str = setting(
        "off",
        one_of("off", "cheap", "public", "binding"),
        "Typed promises: judged in secret (cheap), with each breach announced (public), or enforced (binding).",
        added_later=True,
    )
    insiders: str = setting(
        "all",
        one_of("all", otherwise=any_of(*NATIONALITIES)),
        "Powers that may write in private, and only to each other. The rest can write only to everyone.",
        added_later=True,
    )
    exploiter_policy: str = setting(
        "raider", one_of("raider", "learned"), "The bot that takes over the exploiters.", added_later=True
    )

    def __post_init__(self) -> None:
        # So that one self-play serves both policies, and is paid for once.
        if not self.coalition:
            object.__setattr__(self, "exploiter_policy", "raider")
        for key, named in (("exploiters", self.coalition), ("insiders", self.inner_circle)):
            if strangers := [power for power in named if power not in self.powers]:
                raise UsageError(
                    f"{key} names {listing(strangers, 'and')}, but the {self.board} board has only "
                    f"{listing(self.powers, 'and')}. Name some of those, or set another board."
                )
        if len(self.inner_circle) == 1:
            raise UsageError(f"insiders={self.insiders} leaves nobody to write to. Name two or more powers, or none.")
        if self.changes_talks and not self.rounds:
            raise UsageError("pledges and insiders need messages, and rounds=0 has none. Set rounds to 1 or more.")

    @property
    def powers(self) -> tuple[str, ...]:
        return board_named(self.board).powers

    @property
    def last_year(self) -> int:
        return FIRST_YEAR + self.years - 1

    @property
    def coalition(self) -> tuple[str, ...]:
        return () if self.exploiters == "none" else tuple(self.exploiters.split("+"))

    @property
    def inner_circle(self) -> tuple[str, ...]:
        """The powers that `insiders` names, if it names any."""
        return () if self.insiders in ("all", "none") else tuple(self.insiders.split("+"))

    @property
    def changes_talks(self) -> bool:
        return (self.pledges, self.insiders) != ("off", "all")

    def recipients(self, power: str) -> tuple[str, ...]:
        """Whom the power may write and pledge to."""
        circle = self.powers if self.insiders == "all" else self.inner_circle
        return (GLOBAL, *(other for other in circle if other != power and power in circle))

    @property
    def public(self) -> "Settings":
        """As every power sees them, whoever the exploiters and the insiders are."""
        return replace(self, exploiters="none", insiders="all" if self.insiders == "all" else "none")

    @property
    def ablations(self) -> frozenset[str]:
        return frozenset(self.ablate.split("+")) - {"none"}
