"""Live tables without a server: people answer by a policy, which may also give an absence."""

import json
from contextlib import asynccontextmanager
from pathlib import Path
from typing import NamedTuple

from yarl import URL

from engine.records import Effort, Response, SeatSpec
from engine.seats import Seat
from engine.stand_ins import absent
from squid_tui.cli.host import table_setup
from squid_tui.cli.parser import build_parser
from squid_tui.sessions.playing import SeatFactory, enter, play_session
from squid_tui.study.file import Table
from squid_tui.study.steps import Passed
from squid_tui.web.address import Address
from squid_tui.web.host.party import Party
from squid_tui.web.host.server import HostServer
from squid_tui.web.site import bind, serving
from tests.support.playing import make_plan
from tests.support.server import plays_on


class PersonByPolicy(Seat):
    def __init__(self, spec, policy):
        super().__init__(spec)
        self._policy = policy

    async def respond(self, call):
        answer = self._policy(call.ask)
        if isinstance(answer, str):
            return absent(answer)
        values, reasoning = (answer.values, answer.reasoning) if answer else (None, "")
        return Response(values=values, reasoning=reasoning, effort=Effort(seconds=2.0), medium="browser")


def table_plan(*seats, stand_in="random", **options):
    plan = make_plan(*seats, **options)
    people = {chair: f"p-{chair.lower()}-{plan.header.seed}" for chair in plan.people}
    return plan.with_header(stand_in=SeatSpec(f"bot:{stand_in}", "bot", stand_in), participants=people)


async def played_at_table(store, plan, policy):
    seats = SeatFactory(lambda spec: PersonByPolicy(spec, policy))
    try:
        await seats.open(plan.header.seats.values())
        await play_session(store, await enter(store, plan), seats)
    finally:
        await seats.close()
    return store.load(plan.header.id)


def missing(policy, absence="timed_out", **when):
    """As `policy`, but absent from the asks whose key has these values."""

    def answer(ask):
        return absence if all(getattr(ask.key, name) == value for name, value in when.items()) else policy(ask)

    return answer


_SHORT_GAMES = {
    "voting-room": {"rounds": 1, "framing": '"baseline"'},
    "welfare-diplomacy": {"years": 1, "rounds": 1, "probe": '"off"', "press": '"together"'},
    "commons": {"seasons": 2},
}


def write_table_study(game="voting-room", more="", **values):
    """A study with no check and no practice. Each value is TOML, and goes to [table] or else to [settings]."""
    values = {"people": 2, "answer_seconds": 600} | _SHORT_GAMES.get(game, {}) | values
    table, settings = (
        "\n".join(f"{key} = {value}" for key, value in values.items() if (key in Table.__struct_fields__) == is_own)
        for is_own in (True, False)
    )
    bonus = "" if game == "commons" else "per_point = 0.02\ncap = 2"
    Path("consent.txt").write_text("A test.\n\n${table}")
    Path("debrief.txt").write_text("It was a test.")
    Path("study.toml").write_text(
        f'[study]\nname = "tables"\ngame = "{game}"\ncontact = "the tester"\nparticipants = 500\nseeds = "1-20"\n'
        f'[pay]\nbase = 3\nwithdrawal = 1\n{bonus}\n[codes]\ncompleted = "DONE"\nwithdrawn = "GONE"\n'
        f"[web]\nmax_connections = 500\n[table]\n{table}\n[settings]\n{settings}\n{more}\n"
    )
    return Path("study.toml")


def up_to_the_lobby(admission, token):
    """Takes the holder of a link through the pages before it, in a study that `write_table_study` wrote."""
    arrived = admission.admit_link(token)
    admission.consent(arrived.pseudonym, arrived.study)
    for page in ("overview", "table", "instructions", "game 1"):
        admission.note(arrived.pseudonym, Passed(page))


class Hosted(NamedTuple):
    party: Party
    url: URL
    controls_link: str


@asynccontextmanager
async def hosted(store, *words):
    """What `squid-tui host WORDS` serves."""
    args = build_parser().parse_args(["host", *map(str, words)])
    party, listener = Party(store, table_setup(args), float(args.answer_seconds), 1), bind("127.0.0.1", 0)
    address = Address("127.0.0.1", listener.getsockname()[1])
    server = HostServer(party, address)
    async with serving(server.site, listener):
        yield Hosted(party, address.page, server.controls_link)


THOUGHT = "A thought of the script in the model's chair."


def thinking_model(request):
    """A script for any built-in game, which gives some reasoning. It is no model."""
    prompt = request["messages"][1]["content"]
    if "Diplomacy" in request["messages"][0]["content"]:
        return "Nothing to note." if "summary alone" in prompt else json.dumps({"reasoning": THOUGHT, "orders": []})
    return f"{THOUGHT}\n" + ("MESSAGE: Shall we all take A?" if "MESSAGE:" in prompt else plays_on(request).text)
