"""Sorts each ask by how its new first attempt differs from its logged one."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, get_args

from engine.asks import AskKey
from engine.records import Effort, Response
from squid_tui.experiments.reask.plan import Trial

Verdict = Literal["fixed", "broken", "changed", "same", "still_unreadable"]
VERDICTS: tuple[Verdict, ...] = get_args(Verdict)


def _answer(response: Response) -> dict[str, Any]:
    """The order of a list, such as a power's orders, means nothing."""
    values = response.values or {}
    return {name: sorted(map(repr, value)) if isinstance(value, list) else value for name, value in values.items()}


def verdict(old: Response, new: Response) -> Verdict:
    if old.problem:
        return "still_unreadable" if new.problem else "fixed"
    if new.problem:
        return "broken"
    return "same" if _answer(old) == _answer(new) else "changed"


@dataclass(frozen=True)
class Result:
    session: str
    key: AskKey
    # Where the store has the new call.
    call: str
    verdict: Verdict
    control: Verdict | None
    is_prompt_unchanged: bool
    old_effort: Effort
    new_effort: Effort


@dataclass(frozen=True)
class Pending:
    """A trial without its prompts, which would fill the memory."""

    key: AskKey
    logged: Response
    call: str
    control_call: str | None
    is_prompt_unchanged: bool

    @classmethod
    def of(cls, trial: Trial) -> "Pending":
        logged, request = trial.logged, trial.new.request
        was = logged.exchange and (logged.exchange.model, list(logged.exchange.messages), logged.exchange.params)
        return cls(
            logged.key,
            Response(values=logged.values, problem=logged.problem, effort=logged.effort),
            trial.new.key,
            trial.control.key if trial.control else None,
            was == (request.model, request.messages, request.params),
        )

    def result(self, session: str, replies: Mapping[str, Response]) -> Result | None:
        """None until all of its calls are made, so that the new wording and the control count the same asks."""
        if any(call and call not in replies for call in (self.call, self.control_call)):
            return None
        old, new = self.logged, replies[self.call]
        control = verdict(old, replies[self.control_call]) if self.control_call else None
        return Result(
            session, self.key, self.call, verdict(old, new), control, self.is_prompt_unchanged, old.effort, new.effort
        )


def _counts(verdicts: Sequence[Verdict | None]) -> dict[str, int]:
    found = Counter(verdicts)
    return {name: found[name] for name in VERDICTS}


def _change(results: Sequence[Result], *parts: str) -> dict[str, float | None]:
    """Totals over the asks in which both calls have the figure, so that the two can be compared."""
    pairs = [
        [[getattr(effort, part) for part in parts] for effort in (each.old_effort, each.new_effort)] for each in results
    ]
    known = [(sum(old), sum(new)) for old, new in pairs if None not in (*old, *new)]
    old, new = (sum(side) for side in zip(*known, strict=True)) if known else (None, None)
    return {"old": old, "new": new, "change": None if old is None or new is None else new - old, "asks": len(known)}


def _figures(results: Sequence[Result], has_control: bool) -> dict[str, Any]:
    return {
        "asks": len(results),
        **_counts([each.verdict for each in results]),
        "control": _counts([each.control for each in results]) if has_control else None,
        "unchanged_prompts": sum(each.is_prompt_unchanged for each in results),
        "tokens": _change(results, "prompt_tokens", "completion_tokens"),
        "cost": _change(results, "cost"),
    }


def summary(results: Sequence[Result], *, has_control: bool) -> dict[str, Any]:
    kinds: dict[str, list[Result]] = defaultdict(list)
    for each in results:
        kinds[each.key.kind].append(each)
    return _figures(results, has_control) | {
        "by_kind": {kind: _figures(own, has_control) for kind, own in kinds.items()}
    }
