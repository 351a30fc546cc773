"""`reask`: stored asks sent again under another wording, seat or parameters."""

import json
from argparse import Namespace
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from msgspec.structs import asdict

from engine.errors import UsageError
from engine.records import Attempt
from engine.store.derived import Reasked
from squid_tui.cli import arguments
from squid_tui.cli.calls import (
    SEND_FLAG,
    Limits,
    make_calls,
    name_left_out,
    opened_store,
    print_workload,
    selected_attempts,
)
from squid_tui.cli.columns import print_columns
from squid_tui.cli.screens import has_terminal, run_app
from squid_tui.experiments.budget import dollars
from squid_tui.experiments.calls import Job, Workload
from squid_tui.experiments.reask.plan import PEOPLES_TEXT, ReaskPlan, Variant
from squid_tui.experiments.reask.results import VERDICTS, Pending, Result, summary
from squid_tui.exports.selection import Selection
from squid_tui.sessions.typed_values import params


def reask(args: Namespace) -> int:
    templates, limits = arguments.templates(args), Limits(args)
    with opened_store(args) as store:
        selection = Selection(store, args.where, "asks")
        plan = ReaskPlan(
            store, templates, args.seat, args.api_base, params(args.param), args.control, args.send_human_text
        )
        work = Workload(estimates_tokens=args.dry_run)
        survey = _Survey(plan, selection, work)
        for reason, sessions in plan.left_out.items():
            name_left_out(list(sessions), f"{reason} ({SEND_FLAG} includes them)" if reason == PEOPLES_TEXT else reason)
        if not survey.pending:
            raise UsageError(
                "No first attempt of a model is selected. With --seat MODEL, any player's asks can be sent."
            )
        if args.dry_run:
            print_workload(work, limits)
            return 0
        left = make_calls(plan.table, work, survey.jobs(), limits)
        results = [result for session, own in survey.pending.items() for result in _results(plan, session, own)]
        figures = summary(results, has_control=args.control)
        figures |= {"left_out": {reason: list(ids) for reason, ids in plan.left_out.items()}, "calls_left": left}
        if args.json:
            print(json.dumps(figures))
        elif results:
            if has_terminal() and not (args.fail_on_broken or left):
                _show(args, plan, results)
            _print_summary(figures)
    return int(bool(left or (args.fail_on_broken and figures["broken"])))


# Rendered prompts are kept for sending up to this size in all. The rest are rendered again when their turn comes.
_KEPT_CHARS = 50_000_000


class _Survey:
    """Renders every prompt before any is sent."""

    def __init__(self, plan: ReaskPlan, selection: Selection, work: Workload) -> None:
        self._plan, self._selection = plan, selection
        self.pending: dict[str, list[Pending]] = {}
        # By session: the calls yet to be made, or None where they were too many to keep.
        self._unmade: dict[str, list[Variant] | None] = {}
        chars = 0
        for log, attempts in selected_attempts(selection):
            stored, unmade = plan.table.of_session(session := log.header.id), []
            for trial in plan.trials(log, attempts):
                self.pending.setdefault(session, []).append(Pending.of(trial))
                work.stored += sum(each.key in stored for each in trial.variants)
                for variant in (each for each in trial.variants if each.key not in stored):
                    unmade.append(variant)
                    chars += sum(len(message["content"]) for message in variant.request.messages)
                    work.add(variant.seat, variant.request, None if plan.who else trial.logged.effort.completion_tokens)
            if unmade:
                self._unmade[session] = unmade if chars < _KEPT_CHARS else None
        selection.check_rows()

    def jobs(self) -> Iterator[Job[Reasked]]:
        for name in list(self._unmade):
            yield from (variant.job(name) for variant in self._unmade.pop(name) or self._rendered_again(name))

    def _rendered_again(self, name: str) -> list[Variant]:
        session, stored = self._selection.session(name), self._plan.table.of_session(name)
        trials = self._plan.trials(session.log, self._selection.attempts(session))
        return [variant for trial in trials for variant in trial.variants if variant.key not in stored]


def _results(plan: ReaskPlan, session: str, pending: list[Pending]) -> Iterator[Result]:
    stored = {key: each.response for key, each in plan.table.of_session(session).items()}
    return filter(None, (each.result(session, stored) for each in pending))


def _show(args: Namespace, plan: ReaskPlan, results: list[Result]) -> None:
    from squid_tui.tui.app import SquidApp
    from squid_tui.tui.debugger.reask_screen import ReaskScreen

    logs, calls = lru_cache(4)(plan.store.load), lru_cache(4)(plan.table.of_session)

    def load(result: Result) -> tuple[Attempt, Attempt]:
        old, call = (
            next(each for each in logs(result.session).attempts if each.key == result.key),
            calls(result.session)[result.call],
        )
        given = asdict(call.response)
        return old, Attempt(key=call.key, number=1, player=call.seat.label, player_kind="model", at=call.at, **given)

    run_app(args, SquidApp(plan.store.path, lambda: ReaskScreen(results, load)))


def _row(name: str, counts: dict[str, Any], tokens: dict[str, Any] | None = None) -> list[object]:
    change = "" if tokens is None or tokens["change"] is None else f"{tokens['change']:+,}"
    return [name, f"{sum(counts[each] for each in VERDICTS):,}", *(f"{counts[each]:,}" for each in VERDICTS), change]


def _print_summary(figures: dict[str, Any]) -> None:
    rows: list[list[object]] = [["ask", "asks", *(name.replace("_", " ") for name in VERDICTS), "± tokens"]]
    for name, own in [*figures["by_kind"].items(), ("all", figures)]:
        rows.append(_row(name, own, own["tokens"]))
        if own["control"]:
            rows.append(_row("(control)", own["control"]))
    print_columns(rows)
    for name, spell in (("tokens", "{:,}".format), ("cost", dollars)):
        if count := (change := figures[name])["asks"]:
            print(
                f"{name.capitalize()}: {spell(change['old'])} logged, {spell(change['new'])} now, over {count:,} asks."
            )
    notes = []
    if figures["control"]:
        notes.append("A control row is the old wording and seat again: what changes by chance alone.")
    elif figures["fixed"] + figures["broken"] + figures["changed"]:
        notes.append("Models answer differently anyway. --control shows how much of this is chance.")
    if unchanged := figures["unchanged_prompts"]:
        notes.append(f"{unchanged:,} of these asks were sent exactly as before.")
    if not figures["broken"] + figures["changed"] + figures["same"]:
        notes.append("Only unreadable asks were selected, so none could break. Reask the readable ones too.")
    print(*notes, sep="\n", end="\n" * bool(notes))
