"""The commands and their flags. Whatever ships here is kept working."""

import argparse
import sys
from typing import Any, NoReturn

from engine.errors import UsageError, quoted
from engine.settings import declared
from squid_tui import __version__
from squid_tui.cli.store_flags import add_store_commands
from squid_tui.cli.study.flags import add_address, add_study_commands
from squid_tui.plugins import DEFAULT_GAME, GAMES, game_names, plugin
from squid_tui.reports.options import ADJUSTMENTS, RULERS, Options

_WHO = (
    "human, bot:NAME, a litellm model such as openai/NAME, local/NAME, py:FILE.py:NAME, or a seat named in squid.toml"
)


_GIVEN = "given to "


class _Single(argparse.Action):
    """Stores a flag's value, and keeps a list of all that were given."""

    def __call__(self, parser: Any, namespace: argparse.Namespace, value: Any, flag: str | None = None) -> None:
        setattr(namespace, self.dest, value)
        if flag:
            # A list for each parser, since a command's values are copied over those before it.
            vars(namespace).setdefault(_GIVEN + parser.prog, []).append((flag, value))


def _warn_of_repeats(args: argparse.Namespace) -> None:
    given = [each for key in list(vars(args)) if key.startswith(_GIVEN) for each in vars(args).pop(key)]
    params = (text.partition("=") for text in getattr(args, "param", ()))
    given += [(f"--param {quoted(key.strip())}", value) for key, _, value in params]
    flags = [flag for flag, _ in given]
    for flag, last in dict(given).items():
        if flags.count(flag) > 1:
            print(f"squid-tui: {flag} is given more than once; the last, {last!r}, is used.", file=sys.stderr)


class _Parser(argparse.ArgumentParser):
    def __init__(self, **options: Any) -> None:
        # An abbreviation that works today would break when a flag is added.
        super().__init__(allow_abbrev=False, formatter_class=argparse.RawDescriptionHelpFormatter, **options)
        self.register("action", None, _Single)

    def parse_args(self, *given: Any, **options: Any) -> Any:
        args = super().parse_args(*given, **options)
        _warn_of_repeats(args)
        return args

    def parse_known_args(self, *given: Any, **options: Any) -> Any:
        args, rest = super().parse_known_args(*given, **options)
        # argparse stops taking files at the first flag, as in `compare score --by player sessions.csv`.
        if any(action.dest == "tables" for action in self._actions) and not any(each.startswith("-") for each in rest):
            args.tables, rest = [*args.tables, *rest], []
        return args, rest

    def format_help(self) -> str:
        # Worked out only here, since it loads every game.
        flags = {flag for action in self._actions for flag in action.option_strings}
        self.epilog = _games_help() if "--set" in flags else _tables_help() if "--output" in flags else None
        if "--game" in flags:
            self.epilog = f"games: {', '.join(game_names())}"
        if "--seeds" in flags:
            self.epilog = f"{_designs_help()}\n\n{self.epilog}"
        return super().format_help()

    def error(self, message: str) -> NoReturn:
        raise UsageError(f"{message[0].upper()}{message[1:]}. See `{self.prog} --help`.")


def _games_help() -> str:
    lines = []
    for game in GAMES.values():
        lines += [
            f"{game.name}: {plugin(game.name).tagline}",
            f"  bots: {', '.join(f'bot:{name}' for name in game.bots)}",
        ]
        lines += [f"  {each.key}: {each.domain.valid}" for each in declared(game.settings_type).values()]
    return "\n".join(lines)


def _designs_help() -> str:
    from squid_tui.experiments.design import built_in_designs, read_design

    lines = (f"  {name}: {read_design(path).about}" for name, path in built_in_designs().items())
    return "\n".join(["designs:", *lines])


def _tables_help() -> str:
    from squid_tui.exports.tables import all_tables

    return f"tables: {', '.join(all_tables())}"


def _add_store(parser: argparse.ArgumentParser, default: object = argparse.SUPPRESS) -> None:
    parser.add_argument("--db", metavar="PATH", default=default, help="the store ($SQUID_TUI_DB, else ./squid.db)")


def _add_where(parser: argparse.ArgumentParser, also: str = "") -> None:
    summary = f"keep only these values (!= drops them) of a column of `sessions`{also}, such as run=NAME; repeatable"
    parser.add_argument("--where", action="append", default=[], metavar="COLUMN=V1,V2", help=summary)


def _add_selection(parser: argparse.ArgumentParser, also: str = "") -> None:
    _add_where(parser, also)
    parser.add_argument("--use-retries", action="store_true", help="count a retry in place of its failed first play")


def _add_table_options(parser: argparse.ArgumentParser, settings_form: str) -> None:
    parser.add_argument("--seat", action="append", default=[], metavar="[CHAIR=]WHO", help=_WHO)
    parser.add_argument("--set", action="append", default=[], metavar=settings_form, help="a setting; see below")
    _add_templates(parser)
    _add_model_options(parser)


def _add_agents(parser: argparse.ArgumentParser, about: str) -> None:
    parser.add_argument("--seat", action="append", default=[], metavar="py:FILE.py:NAME", help=about)


def _add_templates(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--templates", metavar="DIR", help="templates of your own; see the `templates` command")


def _add_model_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--api-base", metavar="URL", help="the model seats' endpoint")
    parser.add_argument(
        "--param",
        action="append",
        default=[],
        metavar="KEY=VALUE",
        help="for model seats, such as temperature=0.7",
    )


def _add_caps(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--dry-run", action="store_true", help="estimate calls, tokens and cost, and send nothing")
    parser.add_argument("--max-cost", metavar="USD", help="stop once this run has spent so much")
    parser.add_argument("--max-tokens", metavar="N", help="stop once this run has sent and received so many")


def _add_call_options(parser: argparse.ArgumentParser) -> None:
    _add_where(parser, " or of `asks`")
    _add_model_options(parser)
    _add_caps(parser)
    parser.add_argument("--concurrency", metavar="N", help="calls at once (default: 4)")
    parser.add_argument("--send-human-text", action="store_true", help="also send what people wrote to the model")


def build_parser() -> argparse.ArgumentParser:
    parser = _Parser(
        prog="squid-tui",
        description="Games in which a person or a model takes the same seat. With no command: the home screen.",
    )
    parser.add_argument("--version", action="version", version=f"squid-tui {__version__}")
    _add_store(parser, None)
    commands = parser.add_subparsers(dest="command", metavar="COMMAND")

    def command(name: str, summary: str) -> argparse.ArgumentParser:
        subparser = commands.add_parser(name, help=summary, description=f"{summary.capitalize()}.")
        _add_store(subparser)
        return subparser

    play = command("play", "play a game, or watch a model or bot play it")
    play.add_argument("game", nargs="?", default=DEFAULT_GAME, metavar="GAME", help="see below")
    play.add_argument("--tutorial", action="store_true", help="learn the game in a few guided turns")
    play.add_argument("--seed", metavar="N", help="decides every random draw (default: a fresh one)")
    play.add_argument("--beside", metavar="WHO", help="another seat plays the same seed, hidden until the end")
    play.add_argument("--reveal", action="store_true", help="show that seat after each round; marks both as demo")
    play.add_argument("--step", action="store_true", help="stop in the inspector before each model call")
    _add_table_options(play, "KEY=VALUE")

    host = command("host", "seat a room of guests at one table, from their phones")
    host.add_argument("game", nargs="?", default=DEFAULT_GAME, metavar="GAME", help="any game with several chairs")
    add_address(host, "guests")
    host.add_argument("--answer-seconds", default="90", metavar="N", help="the deadline; 0 for none (default: 90)")
    host.add_argument("--seed", metavar="N", help="of the first game (default: a fresh one)")
    _add_table_options(host, "KEY=VALUE")

    resume = command("resume", "go on with an unfinished session")
    resume.add_argument("session", metavar="SESSION", help="its id, or any unique start of it")
    _add_agents(resume, "its agent, again")

    listing = command("list", "list the stored sessions, or find asks in them")
    listing.add_argument("--search", metavar="TEXT", help="find it in replies, thinking, reasoning and messages")
    _add_where(listing, " or of `asks`")

    replay = command("replay", "step through a stored session, or two side by side")
    replay.add_argument("session", metavar="SESSION")
    replay.add_argument("other", nargs="?", metavar="SESSION")
    replay.add_argument("--at", metavar="ASK", help="open at this ask, such as agent:3:task, or at this turn")
    replay.add_argument("--html", metavar="FILE", help="write one self-contained web page instead")
    _add_templates(replay)
    _add_agents(replay, "its agent, again, for a fork to go on with")

    demo = command("demo", "give a four-minute tour: two questions, the games, and the answers")
    demo.add_argument("sessions", nargs="*", metavar="SESSION", help="stored sessions to present instead")
    demo.add_argument("--seat", metavar="MODEL", help="a live model in place of the bot")
    _add_model_options(demo)

    templates = command("templates", "write the built-in prompt templates to a folder, to start from")
    templates.add_argument("folder", metavar="DIR")

    run = command("run", "run an experiment without a screen; the same command again plays only what is missing")
    run.add_argument("design", metavar="GAME|DESIGN|FILE.toml", help="see below; flags win over a design")
    _add_table_options(run, "KEY=V1,V2")
    run.add_argument("--seeds", metavar="1-30", help="numbers and ranges (default: the design's, else 1-30)")
    run.add_argument("--repeats", metavar="N", help="plays of each seed (default: 1)")
    run.add_argument("--population", metavar="WHO", help="seat each WHO in each chair in turn, among this seat")
    run.add_argument(
        "--rotate", action="store_true", help="put the seats at one table, and move them through its chairs"
    )
    vary = "cross a model's parameter, such as temperature=0,1, or folders of templates, such as templates=built-in,DIR"
    run.add_argument("--vary", action="append", default=[], metavar="PARAM=V1,V2", help=vary)
    run.add_argument("--retry-failed", action="store_true", help="play failed sessions again, but for refusals")
    run.add_argument("--name", metavar="NAME", help="label the sessions that it plays or finds, for --where run=NAME")
    _add_caps(run)
    run.add_argument("--concurrency", metavar="N", help="sessions at once, in all (default: 4, or 4 a local worker)")
    run.add_argument("--workers", metavar="N", help="play in so many processes on this machine")
    run.add_argument("--scheduler", metavar="ADDRESS", help="play on the workers of this Dask scheduler")

    reask = command("reask", "send stored asks again under other templates, seat or parameters, and see what changes")
    _add_templates(reask)
    reask.add_argument("--seat", metavar="MODEL", help="default: the model that answered")
    _add_call_options(reask)
    reask.add_argument("--control", action="store_true", help="also send the old wording, to show the noise")
    reask.add_argument("--fail-on-broken", action="store_true", help="exit with 1 if a readable ask became unreadable")
    reask.add_argument("--json", action="store_true", help="print the counts as data")

    annotate = command("annotate", "have a model label reasoning or messages by a rubric")
    annotate.add_argument("rubric", metavar="RUBRIC", help="forfeit-motive, deception, or a .toml file")
    annotate.add_argument("--seat", required=True, metavar="WHO", help="the labelling model, or human for yourself")
    annotate.add_argument("--sample", metavar="N", help="label only so many, drawn at random (human: 30)")
    _add_call_options(annotate)

    export = command("export", "write a table")
    export.add_argument("table", metavar="TABLE", help="see below")
    export.add_argument("--format", choices=("csv", "jsonl"), help="default: csv, or jsonl for a .jsonl file")
    export.add_argument("--output", metavar="FILE", help="default: standard output")
    _add_where(export, " or of the table")

    _add_report_flags(command("report", "analyse the store, or exported tables"))
    _add_compare_flags(command("compare", "test whether an outcome differs between groups of sessions"))
    add_store_commands(command("store", "merge stores, discard sessions, or pack a supplement"), _add_store, _add_where)
    add_study_commands(command("study", "collect a human baseline, in the lab or in the browser"), _add_store)
    return parser


def _add_figures(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--figures", metavar="DIR", help="save each chart as PDF, SVG, PNG and CSV, and each table as LaTeX"
    )


def _add_compare_flags(compare: argparse.ArgumentParser) -> None:
    outcome = (
        "a numeric column, such as score, forfeited or turns.p_self; or COLUMN=VALUE, for the share with that value"
    )
    compare.add_argument("outcome", metavar="OUTCOME", help=outcome)
    compare.add_argument("tables", nargs="*", metavar="TABLE.csv", help="exported tables, in place of the store")
    factor = "a setting, a parameter or another column, such as framing, temperature, player, seat or templates"
    compare.add_argument("--by", required=True, metavar="FACTOR", help=factor)
    _add_selection(compare, " or of the outcome's table")
    compare.add_argument("--json", action="store_true", help="print the groups and contrasts as data")
    _add_figures(compare)


def _add_report_flags(report: argparse.ArgumentParser) -> None:
    report.add_argument("tables", nargs="*", metavar="TABLE.csv", help="exported tables, in place of the store")
    _add_selection(report)
    report.add_argument("--json", action="store_true", help="print the measures as data")
    report.add_argument("--html", metavar="FILE", help="write one self-contained web page with charts")
    _add_figures(report)
    report.add_argument(
        "--adjust-for",
        choices=ADJUSTMENTS,
        default=Options.adjust_for,
        help="the hazard ratios' covariate (default: score); offer gives the paper's printed figures",
    )
    report.add_argument(
        "--ri",
        choices=RULERS,
        default=Options.ri,
        help="the measure of reasoning: each player's own (default), or the one that people and models share",
    )
    report.add_argument(
        "--all-sessions", action="store_true", help="compare people with models on their later sessions too"
    )
