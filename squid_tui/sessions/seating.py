"""Resolves WHO, as a user types it, into a seat for each chair."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from msgspec.structs import replace

from engine.dice import Dice
from engine.errors import UsageError, listing, quoted, suggestion, unknown
from engine.game import AnyGame
from engine.models.client import LOCAL
from engine.records import SeatSpec
from squid_tui.sessions.agents import FROM_FILE, load_agent, names_a_file
from squid_tui.sessions.config import is_model_name, load_keys, named_seats
from squid_tui.sessions.params import checked_endpoint, checked_params

HUMAN = SeatSpec("human", "human", "human")


def drawn_chair(chairs: Sequence[str], seed: int) -> str:
    return Dice(seed).pick(chairs, "the player's chair")


@dataclass(frozen=True)
class Seating:
    seats: dict[str, SeatSpec]
    # Whom the session's rows are about.
    player: SeatSpec


@dataclass(frozen=True)
class SeatResolver:
    game: AnyGame
    api_base: str | None = None
    params: Mapping[str, Any] = field(default_factory=dict)

    def resolve(self, who: str) -> SeatSpec:
        who = who.strip()
        bots = [f"bot:{name}" for name in self.game.bots]
        if who.lower() == HUMAN.name:
            return HUMAN
        if who.lower().startswith("bot:") and who.lower().removeprefix("bot:") in self.game.bots:
            return SeatSpec(who.lower(), "bot", who.lower().removeprefix("bot:"))
        if names_a_file(who):
            return load_agent(who)
        if who in (named := named_seats()):
            return self.model(named[who])
        if is_model_name(who):
            return self.model(SeatSpec(who, "model", who))
        for name, bot in self.game.bots.items():
            if bot.examples and who.lower().startswith(f"bot:{name.partition('-')[0]}"):
                example = f"bot:{name} takes a number, as in bot:{bot.examples[0]}"
                raise UsageError(f"Unknown seat {quoted(who)}; {example}. {bot.about}")
        known = [HUMAN.name, *bots, *named]
        forms = ["a litellm model such as openai/NAME", "local/NAME for a server of your own", "py:FILE.py:NAME"]
        raise UsageError(f"Unknown seat {quoted(who)}{suggestion(who, known)}; use {listing(known + forms)}.")

    def model(self, seat: SeatSpec) -> SeatSpec:
        load_keys()
        endpoint = self.api_base or seat.api_base or _endpoint_in_environment(seat.name)
        if endpoint is None and seat.name.startswith(LOCAL):
            raise UsageError(f"{seat.label} needs its server's address: add --api-base http://localhost:8080/v1.")
        params = checked_params({**seat.params, **self.params})
        return replace(seat, api_base=endpoint and checked_endpoint(endpoint), params=params)

    def stand_in(self, who: str | None) -> SeatSpec:
        """It must answer at once and for nothing, so it is one of the game's bots."""
        bots = [f"bot:{name}" for name in self.game.seatable_bots()]
        seat = self.resolve(who or f"bot:{self.game.showcase_bot}")
        if seat.kind != "bot" or seat.name not in self.game.bots:
            raise UsageError(f"A stand-in is one of the game's bots; use {listing(bots)}.")
        return seat

    def default_seating(self, chairs: Sequence[str], seed: int) -> Seating:
        """A person in a chair that the seed draws, among bots."""
        return self.seatings([f"{drawn_chair(chairs, seed)}={HUMAN.name}"], chairs, f"bot:{self.game.showcase_bot}")[0]

    def seatings(self, typed: Sequence[str], chairs: Sequence[str], default: str | None) -> list[Seating]:
        """One seating for each plain WHO, with every CHAIR=WHO laid over it."""
        plain: list[SeatSpec | None] = []
        overrides: dict[str, SeatSpec] = {}
        for text in typed:
            name, has_chair, who = text.partition("=")
            if not has_chair or "/" in name or names_a_file(name):
                plain.append(self.resolve(text))
                continue
            chair = next((each for each in chairs if each.lower() == name.strip().lower()), None)
            if chair is None:
                raise unknown("chair", name, chairs)
            if chair in overrides:
                raise UsageError(f"{chair} is given two seats; give it one.")
            overrides[chair] = self.resolve(who)
        seatings = []
        for filler in plain or [self.resolve(default) if default else None]:
            seats = {chair: seat for chair in chairs if (seat := overrides.get(chair, filler))}
            if empty := [chair for chair in chairs if chair not in seats]:
                where = f" for {listing(empty, 'and')}" if seats else ""
                raise UsageError(f"Nobody is seated{where}; add a seat, such as --seat bot:random.")
            seatings.append(Seating(seats, player_of(seats, filler)))
        return seatings

    def check_used(self, seats: Iterable[SeatSpec]) -> None:
        if (self.api_base or self.params) and all(seat.kind != "model" for seat in seats):
            raise UsageError("--api-base and --param apply to model seats, and there is none; add --seat MODEL.")


def player_of(seats: Mapping[str, SeatSpec], filler: SeatSpec | None) -> SeatSpec:
    """The people, else the only model or `py:` agent, else the plain seat. People are never filed under a bot."""
    people = [seat for seat in seats.values() if seat.kind == "human"]
    models = {seat.label: seat for seat in seats.values() if seat.kind == "model"}
    agents = {seat.label: seat for seat in seats.values() if seat.name.startswith(FROM_FILE)}
    if people:
        return people[0]
    if len(models or agents) == 1:
        return next(iter((models or agents).values()))
    return filler if filler and filler in seats.values() else next(iter(seats.values()))


def _endpoint_in_environment(model: str) -> str | None:
    """litellm would follow these variables unasked; resolving them here puts the endpoint in the log."""
    provider = model.partition("/")[0].upper().removesuffix("_CHAT")
    return os.environ.get(f"{provider}_BASE_URL") or os.environ.get(f"{provider}_API_BASE") or None
