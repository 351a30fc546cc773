"""`annotate`: a model, or the user, labels reasoning or messages by a rubric."""

import sys
from argparse import Namespace
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence

from engine.errors import UsageError, listing
from engine.models.prompt import build_request
from engine.records import SeatSpec
from engine.store.derived import DerivedTable, Label
from engine.text import one_line, visible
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
from squid_tui.experiments.annotate.agreement import cohens_kappa
from squid_tui.experiments.annotate.labelling import Item, items, labeller_id
from squid_tui.experiments.annotate.rubric import Rubric, find_rubric
from squid_tui.experiments.calls import Workload, has_peoples_text
from squid_tui.exports.selection import Selection
from squid_tui.plugins import DEFAULT_GAME, find_game
from squid_tui.sessions.seating import HUMAN
from squid_tui.sessions.typed_values import number

USERS_SAMPLE = 30
MAX_SAMPLE = 10**6

# By an item's lot, then by its labeller's id.
Labels = Mapping[str, Mapping[str, Label]]


def annotate(args: Namespace) -> int:
    rubric, limits = find_rubric(args.rubric), Limits(args)
    resolver = arguments.seat_resolver(find_game(DEFAULT_GAME), args)
    if (seat := resolver.resolve(args.seat)).kind == "bot":
        raise UsageError("The labeller is a model, or `human` for yourself.")
    resolver.check_used([seat])
    is_user = seat.kind == "human"
    sample = number("--sample", args.sample or str(USERS_SAMPLE if is_user else MAX_SAMPLE), 1, MAX_SAMPLE)
    with opened_store(args) as store:
        table = DerivedTable(store, "labels", Label)
        found = _items(rubric, Selection(store, args.where, "asks"), may_be_peoples=is_user or args.send_human_text)
        labels = _labels(table, found)
        # The user's sample is of what a model has labelled, where there is any, so that the two can be compared.
        judged = [each for each in found if any(label.labeller_kind == "model" for label in labels[each.lot].values())]
        chosen = sorted(judged or found if is_user else found, key=lambda each: each.lot)[:sample]
        unlabelled = [each for each in chosen if labeller_id(seat) not in labels[each.lot]]
        work = Workload(estimates_tokens=args.dry_run, stored=len(chosen) - len(unlabelled))
        for item in () if is_user else unlabelled:
            work.add(seat, build_request(seat, item.ask))
        if args.dry_run:
            print_workload(work, limits)
            return 0
        if is_user:
            left = _ask_user(table, rubric, unlabelled)
        else:
            left = make_calls(table, work, (each.job(seat) for each in unlabelled), limits)
        labels = _labels(table, found)
        _print_counts(rubric, seat, [labels[each.lot] for each in chosen])
        _print_agreement(labels.values())
    return int(bool(left))


def _items(rubric: Rubric, selection: Selection, *, may_be_peoples: bool) -> list[Item]:
    found, withheld = [], []
    for log, attempts in selected_attempts(selection):
        if own := list(items(rubric, log, attempts)):
            if has_peoples_text(log) and not may_be_peoples:
                withheld.append(log.header.id)
            else:
                found += own
    selection.check_rows()
    if withheld:
        name_left_out(withheld, f"a person's answers ({SEND_FLAG} includes them)")
    if not found:
        wanted = " and ".join(f"{name} = {value}" for name, value in rubric.answer.items())
        raise UsageError(
            f"There is nothing to label: no selected answer{f' with {wanted}' * bool(wanted)} has {rubric.reads}."
        )
    return found


def _labels(table: DerivedTable[Label], found: Sequence[Item]) -> Labels:
    by_place: dict[object, dict[str, Label]] = defaultdict(dict)
    wanted = found[0].rubric.hash
    for session in dict.fromkeys(each.session for each in found):
        for label in table.of_session(session).values():
            if label.rubric_hash == wanted:
                by_place[session, label.key, label.recipient][label.labeller_id] = label
    return {each.lot: by_place[each.session, each.key, each.recipient] for each in found}


def _ask_user(table: DerivedTable[Label], rubric: Rubric, unlabelled: Sequence[Item]) -> int:
    """They see what the model saw, and not its label. Returns how many they left."""
    # A menu's numbers would be mistaken for labels that are numbers.
    is_numbered = not any(label.isdigit() for label in rubric.labels)
    keys = {label: str(place) if is_numbered else label for place, label in enumerate(rubric.labels, 1)}
    typed_forms = {typed: label for label, key in keys.items() for typed in (label, key)}
    for done, item in enumerate(unlabelled):
        print(f"\n── {done + 1} of {len(unlabelled)} ──")
        print(*(f"{name.capitalize()}: {visible(text)}" for name, text in item.texts.items()), sep="\n")
        print(f"\n{visible(rubric.question)}")
        print_columns([(key * is_numbered, label, rubric.labels[label]) for label, key in keys.items()], "  ")
        typed = ""
        while typed not in typed_forms:
            try:
                typed = input("Your label, or q to stop: ").strip().lower()
            except (EOFError, KeyboardInterrupt):
                typed = "q"
            if typed == "q" and typed not in typed_forms:
                print("\nYour labels are saved. The same command goes on.", file=sys.stderr)
                return len(unlabelled) - done
        table.add([(item.session, item.store_key(HUMAN), item.labelled(HUMAN, typed_forms[typed]))])
    return 0


def _print_counts(rubric: Rubric, seat: SeatSpec, labels: Iterable[Mapping[str, Label]]) -> None:
    counts = Counter(own.label for each in labels if (own := each.get(labeller_id(seat))))
    who = "labelled by you" if seat.kind == "human" else f"model-labelled by {one_line(seat.label)}"
    print(f"\n{one_line(rubric.name)} (rubric {rubric.hash}): {counts.total():,} texts, {who}.")
    rows = [(label, f"{counts[label]:,}") for label in rubric.labels]
    print_columns([*rows, *[("(no readable label)", f"{counts[None]:,}")] * bool(counts[None])], "  ")


def _print_agreement(labels: Iterable[Mapping[str, Label]]) -> None:
    pairs: dict[tuple[str, str], list[tuple[str, str]]] = defaultdict(list)
    for each in labels:
        if (own := each.get(labeller_id(HUMAN))) and own.label:
            for other in each.values():
                if other.labeller_kind == "model" and other.label:
                    pairs[other.labeller, other.labeller_id].append((own.label, other.label))
    for (model, _), both in pairs.items():
        agreed, kappa = sum(one == other for one, other in both), cohens_kappa(both)
        figure = f"undefined, since you both gave only {listing({both[0][0]})}" if kappa is None else f"{kappa:.2f}"
        print(f"You and {one_line(model)} agree on {agreed:,} of {len(both):,}. Cohen's kappa: {figure}.")
