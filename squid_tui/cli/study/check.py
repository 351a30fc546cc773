"""`study check`: validates a study and plays it through with bots. It writes nothing and calls no model."""

import asyncio
from argparse import Namespace
from collections import Counter
from collections.abc import Sequence
from textwrap import fill, shorten

from engine.asks import AnyAsk
from engine.records import SeatSpec
from engine.text import one_line
from squid_tui.cli import arguments
from squid_tui.cli.columns import print_columns
from squid_tui.cli.study.startup import check_company
from squid_tui.plugins import plugin
from squid_tui.sessions.toml_files import blaming
from squid_tui.study.definition import Study
from squid_tui.study.dry_run import asks_faced
from squid_tui.study.loading import load_study
from squid_tui.study.lock import check_lock_at
from squid_tui.study.pay import exact, incentive, money
from squid_tui.study.plans import PRACTICE, RANDOM_BOT, game_plan, unscored_plan
from squid_tui.study.slots import AssignedGame, arms, assigned_games
from squid_tui.study.texts import counted
from squid_tui.study.warnings import cautions

_SEEDS_PLAYED = 10
_WIDTH = 100

Games = Sequence[Sequence[AnyAsk]]


def check(args: Namespace) -> int:
    study, store_path = load_study(args.file), arguments.store_path(args)
    with blaming(args.file):
        check_company(study)
        check_lock_at(store_path, study)
        played = {name: asyncio.run(_rehearse(study, name)) for name in study.conditions}
        practice = asyncio.run(_rehearse_practice(study))
    _print_design(study)
    for name, games in played.items():
        print(f"\nCondition {name}, fingerprint {study.fingerprint(name)}")
        _print_asks(games)
    if practice:
        print("\nPractice")
        _print_asks([practice])
    found = cautions(study, args.file.parent, store_path)
    for caution in found:
        print("\n" + fill(f"Warning: {one_line(caution)}", _WIDTH, subsequent_indent="  "))
    print(f"\n{args.file} is valid, with {counted(len(found), 'warning') if found else 'no warnings'}.")
    return 0


async def _rehearse(study: Study, name: str) -> Games:
    """The random bot plays to the end; the other may take a way out."""
    showcase = SeatSpec(f"bot:{study.game.showcase_bot}", "bot", study.game.showcase_bot)
    plans = [game_plan(study, AssignedGame(name, seed), 1, pilot=True) for seed in study.seeds[:_SEEDS_PLAYED]]
    games = [await asks_faced(plan, bot) for plan in plans for bot in (RANDOM_BOT, showcase)]
    # A faulty template may show only in a late round.
    for ask in max(games, key=len):
        _ = ask.brief, ask.situation, ask.question
    return games


async def _rehearse_practice(study: Study) -> Sequence[AnyAsk]:
    length = study.file.study.practice
    return await asks_faced(unscored_plan(study, assigned_games(study, 0)[0], PRACTICE, length)) if length else []


def _print_design(study: Study) -> None:
    file, about, pay = study.file, study.file.study, study.file.pay
    used = {each.seed for slot in range(about.participants) for each in assigned_games(study, slot)}
    groups = counted(len(study.conditions), "condition")
    orders = f", in {counted(len(arms(study)), 'order')}" if about.design == "within" else ""
    most = exact(pay.base) + (exact(pay.cap or 0) * study.sessions if pay.per_point else 0)
    most += exact(file.table.waiting_pay) * exact(file.table.wait_minutes) * study.sessions if file.table else 0
    total = money(most * about.participants, pay)
    checks = f"{len(file.comprehension.questions)} in the check"
    rows = [
        ("Study", f"{study.name}: {plugin(study.game.name).title}"),
        ("Design", f"{groups}, {about.design} participants{orders}"),
        ("People", f"{about.participants}, with {counted(study.sessions, 'game')} each"),
        ("Seeds", f"{len(study.seeds)}, of which people will meet {len(used)}"),
        ("Questions", f"{len(file.before)} before, {checks}, {len(file.after)} after"),
        ("Pay", f"{money(pay.base, pay)} to {money(most, pay)} each; up to {total} for those who complete"),
        *[("", f"and {money(pay.withdrawal, pay)} to each who withdraws or fails the check")] * bool(pay.withdrawal),
        ("Incentive", incentive(file) or "none"),
    ]
    if (table := file.table) and study.company and study.stand_in:
        short = f"{study.company.label} fills it" if table.short == "fill" else "they are released"
        deadline = f"{table.answer_seconds:g} s an answer" if table.answer_seconds else "no deadline"
        rows[3:3] = [
            ("Tables", f"{table.people} people, with {study.company.label} in any other chair"),
            (
                "",
                f"after {table.wait_minutes:g} min in the lobby {short}; {deadline}; {study.stand_in.label} stands in",
            ),
        ]
    elif study.company:
        rows.insert(3, ("Company", f"{study.company.label}; the person plays {study.chair or 'a chair drawn by seed'}"))
    print_columns(rows)


def _span(counts: Sequence[int]) -> str:
    return str(max(counts)) if min(counts) == max(counts) else f"{min(counts)} to {max(counts)}"


def _print_asks(games: Games) -> None:
    counts = [Counter(ask.key.kind for ask in game) for game in games]
    firsts: dict[str, AnyAsk] = {}
    for ask in (ask for game in games for ask in game):
        firsts.setdefault(ask.key.kind, ask)
    print(f"  {_span(list(map(len, games)))} asks a game, in {counted(len(games), 'game')} played by bots")
    rows = [
        (kind, _span([each[kind] for each in counts]), shorten(ask.question, 120, placeholder="…"))
        for kind, ask in firsts.items()
    ]
    print_columns(rows, "  ")
