"""What a run would take, from rehearsals in memory. Nothing is sent or stored."""

from collections import Counter, defaultdict
from contextlib import nullcontext
from dataclasses import dataclass, field
from pathlib import Path

from engine.dice import Dice
from engine.fields import Essay, Letters
from engine.game import Policy
from engine.journal import Entries
from engine.loop import play
from engine.models.connect import known_price
from engine.models.prices import Price
from engine.models.prompt import build_request
from engine.records import Ending, Response, SeatSpec, SessionLog
from engine.seats import BotSeat, Call, Seat, seats_id, stand_in_spec
from engine.store.store import Store
from engine.tokens import count_tokens
from squid_tui.experiments.batch import Batch, Cell
from squid_tui.experiments.retries import stored_plays
from squid_tui.sessions.agents import is_agent
from squid_tui.sessions.plans import Plan
from squid_tui.sessions.playing import SeatFactory

ASSUMED_REPLY_TOKENS = 400
MESSAGES, MESSAGE_WORDS = 2, 50

# Sessions differ in length, so a cell is rehearsed seed after seed until it has its share of this many calls.
_REHEARSED_CALLS = 5000
# A prompt's tokens are worked out from its length, at the rate of the first so many characters.
_COUNTED_CHARS = 200_000
_RECALLED_SESSIONS = 20


@dataclass
class SeatEstimate:
    price: Price | None
    calls: float = 0
    prompt_tokens: float = 0
    # Of this seat's replies in the store, for sessions of the same run.
    logged_replies: list[int] = field(default_factory=list)
    reply_limit: float = ASSUMED_REPLY_TOKENS

    @property
    def reply_tokens(self) -> float:
        logged = self.logged_replies
        return self.calls * (sum(logged) / len(logged) if logged else min(self.reply_limit, ASSUMED_REPLY_TOKENS))

    @property
    def reply_basis(self) -> str:
        each = f"a reply is taken as {self.reply_tokens / (self.calls or 1):,.0f} tokens"
        if self.logged_replies:
            return f"{each}, the mean of {len(self.logged_replies):,} in the store"
        return f"{each}, a guess. A thinking model can write ten times that; run one seed, then ask again"

    @property
    def cost(self) -> float | None:
        return self.price and self.price.of(self.prompt_tokens, self.reply_tokens)


@dataclass
class Estimate:
    sessions: int
    in_store: int = 0
    has_talk: bool = False
    # By the model seat's label.
    seats: dict[str, SeatEstimate] = field(default_factory=dict)


class _DryRunSeat(Seat):
    """Answers as the random bot does, with as much talk as a model, and notes the size of each prompt."""

    def __init__(self, spec: SeatSpec, policy: Policy, tally: Counter[str]) -> None:
        super().__init__(spec)
        self._policy, self._tally = policy, tally

    async def respond(self, call: Call) -> Response:
        text = "".join(message["content"] for message in build_request(self.spec, call.ask).messages)
        self._tally.update(calls=1, chars=len(text))
        if self._tally["counted_chars"] < _COUNTED_CHARS:
            self._tally.update(counted_chars=len(text), counted_tokens=count_tokens(text))
        answer = self._policy(call.ask)
        values = dict(answer.values) if answer else {}
        for each in call.ask.fields:
            if isinstance(each, Letters):
                self._tally.update(talks=1)
                values[each.name] = dict.fromkeys(each.recipients[:MESSAGES], _filler(MESSAGE_WORDS))
            elif isinstance(each, Essay):
                values[each.name] = _filler(each.under_words * 2 // 3)
        return Response(values=values or None)


def _filler(words: int) -> str:
    return " ".join(["word"] * words)


async def estimate(batch: Batch, store_path: Path) -> Estimate:
    result = Estimate(len(batch))
    for seat in batch.seats:
        if seat.kind == "model":
            limit = seat.params.get("max_tokens", seat.params.get("max_completion_tokens", ASSUMED_REPLY_TOKENS))
            result.seats.setdefault(seat.label, SeatEstimate(known_price(seat), reply_limit=limit))
    missing = _missing(batch, store_path, result)
    for cell, sessions in zip(batch.cells, missing, strict=True):
        if sessions and cell.models:
            rehearsed, tallies = await _rehearse(cell, _REHEARSED_CALLS // len(batch.cells))
            for label, tally in tallies.items():
                if tally["calls"]:
                    tokens = tally["chars"] * tally["counted_tokens"] / tally["counted_chars"]
                    result.has_talk |= bool(tally["talks"])
                    result.seats[label].calls += tally["calls"] * sessions / rehearsed
                    result.seats[label].prompt_tokens += tokens * sessions / rehearsed
    return result


def _missing(batch: Batch, store_path: Path, result: Estimate) -> list[int]:
    """How many sessions each cell lacks. Those that it has tell how long its models' replies are."""
    missing = [len(cell.seeds) * batch.repeats for cell in batch.cells]
    recalled: Counter[str] = Counter()
    with Store(store_path, write=False) if store_path.exists() else nullcontext() as store:
        for place, plan in batch.plans(range(len(batch.cells))) if store else ():
            plays = store and stored_plays(store, plan, retry_failed=batch.retry_failed)
            if store and plays and isinstance(plays.result, Ending):
                missing[place] -= 1
                result.in_store += 1
                recalled[seats := seats_id(plan.header.seats)] += 1
                if recalled[seats] <= _RECALLED_SESSIONS:
                    _recall(store.load(plays.sessions[0]), plan, result)
    return missing


def _recall(log: SessionLog, plan: Plan, result: Estimate) -> None:
    for attempt in log.attempts:
        if attempt.exchange and (tokens := attempt.effort.completion_tokens or attempt.effort.text_tokens):
            result.seats[plan.header.seats[attempt.key.chair].label].logged_replies.append(tokens)


async def _rehearse(cell: Cell, enough_calls: int) -> tuple[int, dict[str, Counter[str]]]:
    async def discard(entries: Entries) -> None: ...

    condition, rehearsed = cell.condition, 0
    tallies: dict[str, Counter[str]] = defaultdict(Counter)
    for seed in cell.seeds:
        policy = condition.game.bots["random"].policy(condition.settings, Dice(seed))
        seats = {
            chair: _DryRunSeat(spec, policy, tallies[spec.label])
            if spec.kind == "model"
            # A user's agent may pay for its answers.
            else BotSeat(stand_in_spec(spec.label), policy)
            if is_agent(spec)
            else SeatFactory().seat(spec, condition, seed)
            for chair, spec in cell.seating.seats.items()
        }
        await play(condition, SessionLog(Plan.new(condition, cell.seating, seed).header), seats, discard)
        rehearsed += 1
        if not 0 < sum(tally["calls"] for tally in tallies.values()) < enough_calls:
            break
    return rehearsed, tallies
