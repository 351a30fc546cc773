"""What the replay page holds: each prompt in little room, and no endpoint's address."""

import json
from pathlib import Path

from tests.support.playing import make_plan, played
from tests.support.server import Fails, negotiates, plays_on


def page_of(cli, log):
    assert cli("replay", log.header.id, "--html=page.html")[0] == 0
    return Path("page.html").resolve()


def long_game(server, years):
    server.script = negotiates
    settings = {"years": years, "rounds": 1, "memory": "full", "probe": "off"}
    return make_plan("local/s", game="welfare-diplomacy", api_base=server.url, **settings)


async def test_the_page_grows_with_what_was_said_and_not_with_its_square(cli, store, server):
    short, middle, long = [page_of(cli, await played(store, long_game(server, n))).stat().st_size for n in (2, 4, 6)]
    assert long - middle < 1.1 * (middle - short)


async def test_a_bots_or_a_models_card_is_not_labelled_you(cli, store, server):
    server.script = plays_on
    plans = {"BOT": make_plan("bot:random", rounds=1), "MODEL": make_plan("local/s", api_base=server.url, rounds=1)}
    for label, plan in plans.items():
        page = page_of(cli, await played(store, plan)).read_text("utf-8")
        assert f"span>{label}" in page and "span>YOU" not in page


async def test_a_refusal_that_names_the_endpoint_is_shown_without_it(cli, store, server):
    error = {"code": "content_filter", "message": f"Blocked at {server.url}/private by the content policy."}
    server.script = lambda _: Fails(400, body=json.dumps({"error": error}))
    log = await played(store, make_plan("local/s", api_base=server.url))
    assert "/private" in log.attempts[0].problem
    page = page_of(cli, log).read_text("utf-8")
    assert "Blocked at URL by" in page and "127.0.0.1" not in page
