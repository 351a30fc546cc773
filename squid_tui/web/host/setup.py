"""Who sits where at a hosted table, once it is known how many guests have come."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from itertools import cycle

from engine.condition import Condition
from engine.dice import Dice
from engine.errors import UsageError, unknown
from engine.records import SeatSpec
from engine.settings import declared
from squid_tui.sessions.plans import Plan
from squid_tui.sessions.seating import Seating, SeatResolver
from squid_tui.study.game_support import PLAYERS, study_support

# Names are the room's own, and are never stored.
GUEST = SeatSpec("guest", "human", "human")
_MOST_PLAYERS = 100


class TableSetup:
    def __init__(
        self,
        resolver: SeatResolver,
        settings: Mapping[str, str],
        seats: Sequence[str],
        condition_of: Callable[[Mapping[str, str]], Condition],
    ) -> None:
        """`seats` are as typed after --seat. Each gets a chair, and the plain ones share any that are left over."""
        game = self.game = resolver.game
        self._support = study_support(game)
        self.settings = {**game.quick_settings, **self._support.host_settings(), **settings}
        # From the fewest chairs to the most.
        self._conditions = [condition_of(self.settings | each) for each in self._sizes()]
        self.largest = self._conditions[-1]
        if len(self.largest.chairs) < 2:
            raise UsageError(f"This game of {game.name} has one chair, so nobody can share it. Use `squid-tui play`.")
        self._plain, self._named = self._resolved(resolver, seats)
        self.stand_in = resolver.stand_in(None)
        self.seats = [*self._plain, *self._named.values()]
        resolver.check_used(self.seats)
        game.check_seats(self.largest.settings, [GUEST, self.stand_in, *self.seats])
        if self.places < 1:
            raise UsageError(f"The seats take all {len(self.largest.chairs)} chairs. Leave one for a guest.")

    def _sizes(self) -> list[dict[str, str]]:
        setting = declared(self.game.settings_type).get(PLAYERS)
        sizes = []
        for count in range(2, _MOST_PLAYERS if setting and PLAYERS not in self.settings else 0):
            with suppress(UsageError):
                sizes.append({PLAYERS: str(setting and setting.parse(str(count)))})
        return sizes or [{}]

    def _resolved(self, resolver: SeatResolver, seats: Sequence[str]) -> tuple[list[SeatSpec], dict[str, SeatSpec]]:
        plain, named, chairs = [], {}, {chair.lower(): chair for chair in self.largest.chairs}
        for text in seats:
            name, has_chair, who = text.partition("=")
            if not has_chair or "/" in name:
                plain.append(resolver.resolve(text))
            elif (chair := chairs.get(name.strip().lower())) is None:
                raise unknown("chair", name, self.largest.chairs)
            elif chair in named:
                raise UsageError(f"{chair} is given two seats; give it one.")
            else:
                named[chair] = resolver.resolve(who)
        if any(seat.kind == "human" for seat in (*plain, *named.values())):
            raise UsageError("People join from their own phones. --seat is for models and bots.")
        return plain, named

    def _for_people(self, condition: Condition, seed: int) -> list[str]:
        chairs = []
        for chair in Dice(seed).shuffled(condition.chairs, "the people's chairs"):
            with suppress(UsageError):
                self._support.check_chair(condition.settings, chair)
                chairs += [chair] * (chair not in self._named)
        return chairs

    def _places(self, condition: Condition) -> int:
        if not self._named.keys() <= set(condition.chairs):
            return 0
        return min(len(self._for_people(condition, 0)), len(condition.chairs) - len(self._named) - len(self._plain))

    @property
    def places(self) -> int:
        """The most guests who can play."""
        return self._places(self.largest)

    def plan(self, guests: int, seed: int) -> tuple[Plan, list[str]]:
        """With the guests' chairs, in an order that the seed draws."""
        condition = next(each for each in self._conditions if self._places(each) >= guests)
        chairs, others = self._for_people(condition, seed)[:guests], cycle(self._plain or [self.stand_in])
        taken = dict.fromkeys(chairs, GUEST) | self._named
        taken |= {
            chair: next(others) for chair in Dice(seed).shuffled(condition.chairs, "company") if chair not in taken
        }
        seating = Seating({chair: taken[chair] for chair in condition.chairs}, GUEST)
        return Plan.new(condition, seating, seed, purpose="demo").with_header(stand_in=self.stand_in), chairs
