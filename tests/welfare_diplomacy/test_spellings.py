import json

import msgspec
import pytest

from engine.asks import Answer, AskKey
from engine.forks import ask_at
from engine.reading.reader import read_reply
from engine.records import SessionLog
from squid_tui.sessions.agent_seat import response_of
from tests.support.playing import in_memory, make_plan
from welfare_diplomacy.events import AnswerChecked, Refusal
from welfare_diplomacy.rules import standard_board
from welfare_diplomacy.rules.grammar import parse

MEANINGS = {
    "F NAP APU": "F NAP - APU",
    "A MUN SA BER-KIE": "A MUN S A BER - KIE",
    "F Con support to Bul from Rum": "F CON S RUM - BUL",
    "F NTH convoy to BEL from LON": "F NTH C LON - BEL",
    "A TYO H": "A TYR H",
    "F BLK H": "F BLA H",
    "paris -> burgundy": "paris -> burgundy",
}
PLAN = {"game": "welfare-diplomacy", "years": 1, "rounds": 0, "probe": "off"}


async def from_a_model(ask, orders):
    return read_reply(json.dumps({"orders": orders}), ask.fields).values


async def from_a_function(ask, orders):
    return response_of({"orders": orders}, ask, "mine").values


@pytest.mark.parametrize("answer", [from_a_model, from_a_function])
async def test_orders_are_respelt_before_they_are_logged(answer):
    ask = (await in_memory(make_plan("bot:random", **PLAN))).asks[0]
    logged = (await answer(ask, [*MEANINGS, "A PAR - Narnia"]))["orders"]
    assert logged == [*MEANINGS.values(), "A PAR - Narnia"]
    assert all(parse(standard_board(), text).unit for text in logged[:-1])


async def test_a_log_that_holds_a_once_refused_spelling_resumes_and_forks():
    def as_once_logged(ask):
        return Answer({"orders": ["F NAP APU", "A TYO H"] if ask.key[:2] == ("ITALY", "S1901M") else []})

    plan = make_plan("bot:random", **PLAN)
    played = await in_memory(plan, as_once_logged)
    (checked,) = [each for each in played.events if isinstance(each, AnswerChecked) and each.refused_orders]
    assert checked.refused_orders == (
        Refusal("F NAP APU", "An order names one unit and what it does, as in A PAR H or A PAR - BUR."),
        Refusal("A TYO H", "'TYO' is neither a province nor a word used in orders."),
    )

    events = [msgspec.json.encode(each).decode() for each in played.events[:9]]
    resumed = await in_memory(plan, as_once_logged, SessionLog(plan.header, played.attempts[:7], events))
    assert resumed.events == played.events
    later = await ask_at(
        plan.condition, SessionLog(plan.header, played.attempts), AskKey("ITALY", "F1901M", 1, "orders")
    )
    assert "F NAP" in map(str, later.view.position.units["ITALY"])
