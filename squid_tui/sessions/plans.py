"""A session that is to be played: a new one, or one to resume."""

import dataclasses
import secrets
import string
from dataclasses import dataclass

import msgspec

from engine.condition import Condition, digest
from engine.errors import UsageError
from engine.game import AnyGame
from engine.records import Attempt, Header, Purpose, now
from engine.seats import seats_id
from engine.store.store import Store
from squid_tui import __version__
from squid_tui.plugins import find_game
from squid_tui.sessions.agents import is_agent
from squid_tui.sessions.seating import Seating, SeatResolver

# Letters alone, so that no spreadsheet takes an id for a number, and no vowels, so that it spells nothing.
_ID_LETTERS = [letter for letter in string.ascii_lowercase if letter not in "aeiouy"]


def fresh_seed() -> int:
    return secrets.randbelow(1_000_000)


@dataclass(frozen=True)
class Plan:
    """A session to be played: a new one, or one that is in the store already."""

    condition: Condition
    header: Header
    is_stored: bool = False
    # What a new fork begins with.
    past: tuple[Attempt, ...] = ()
    # The session that is played beside this one, while that is unfinished.
    twin: "Plan | None" = None

    @classmethod
    def new(
        cls, condition: Condition, seating: Seating, seed: int, repeat: int = 1, purpose: Purpose = "data"
    ) -> "Plan":
        condition.game.check_seats(condition.settings, seating.seats.values())
        for seat in filter(is_agent, seating.seats.values()):
            # A session's rows tell its seats apart by their labels.
            if any(other.label == seat.label and other != seat for other in seating.seats.values()):
                raise UsageError(f"Two different agents at one table are both {seat.label}; rename one.")
        header = Header(
            id="".join(secrets.choice(_ID_LETTERS) for _ in range(12)),
            game=condition.game.name,
            fingerprint=condition.fingerprint,
            settings=dataclasses.asdict(condition.settings),
            seed=seed,
            repeat=repeat,
            purpose=purpose,
            seats=seating.seats,
            player=seating.player.label,
            player_kind=seating.player.kind,
            started_at=now(),
            release=__version__,
            templates_folder=condition.templates_folder,
        )
        return cls(condition, header)

    @classmethod
    def quick(cls, game: AnyGame) -> "Plan":
        """A short game for a person, among bots."""
        condition, seed = Condition.from_typed(game, game.quick_settings), fresh_seed()
        return cls.new(condition, SeatResolver(game).default_seating(condition.chairs, seed), seed)

    @classmethod
    def resuming(cls, store: Store, session: str) -> "Plan":
        log = store.load(session)
        if log.ending:
            raise UsageError(f"Session {session} has ended ({log.status}), so there is nothing to resume.")
        if log.header.participant:
            raise UsageError(f"Session {session} is a participant's. They go on by their link, or in `study lab`.")
        condition = Condition.from_record(find_game(log.header.game), store.condition(log.header.fingerprint))
        plan = cls(condition, log.header, is_stored=True)
        other = store.load(log.header.beside) if log.header.beside else None
        return plan.beside(cls(condition, other.header, is_stored=True)) if other and not other.ending else plan

    def beside(self, other: "Plan") -> "Plan":
        """The two as a pair. The screen is a person's, if only one of them has one."""
        first, second = (other, self) if other.people and not self.people else (self, other)
        return dataclasses.replace(first, twin=second)

    def with_header(self, **changes: object) -> "Plan":
        return dataclasses.replace(self, header=msgspec.structs.replace(self.header, **changes))

    @property
    def seating(self) -> Seating:
        return Seating(self.header.seats, self.header.seats[self.header.player_chairs[0]])

    @property
    def run_key(self) -> str:
        """How `run` knows a session again."""
        header = self.header
        parts = header.fingerprint, header.seed, header.repeat, seats_id(header.seats)
        return digest((*parts, header.retry_of) if header.retry_of else parts, 32)

    @property
    def people(self) -> list[str]:
        return [chair for chair, seat in self.header.seats.items() if seat.kind == "human"]
