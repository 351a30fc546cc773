import json
from collections import Counter

import squid_tui
from engine.journal import decode_events
from tests.stores.released import unpack
from tests.support.playing import rows
from tests.support.server import Fails
from welfare_diplomacy.events import EVENT_TYPES, AnswerChecked, PhaseResolved

SHOWN = ("round", "written", "read_as", "legal", "counted", "result")


def test_each_order_is_there_as_written_and_as_read(cli, server, db):
    first = ["A PAR - PIC"]
    second = ["A Paris to Gascony", "A PAR BUR", "A MAR - BUR", "F BRE - MOS", "=dance"]
    server.first(*(json.dumps({"orders": each}) for each in (first, second, ["F BRE - ENG"])), Fails(401))
    seats = ("--seat=bot:prosocial", "--seat=FRANCE=local/s", "--api-base", server.url)
    cli(
        "run",
        "welfare-diplomacy",
        *seats,
        "--seeds=1",
        "--set=years=1",
        "--set=rounds=2",
        "--set=memory=full",
        "--set=probe=off",
    )
    french = [row for row in rows(db, "orders") if row["power"] == "FRANCE"]
    assert [tuple(map(row.get, SHOWN)) for row in french] == [
        (1, "A PAR - PIC", "A PAR - PIC", True, False, "superseded"),
        (2, "A Paris to Gascony", "A PAR - GAS", True, False, "unused"),
        (2, "A PAR BUR", "A PAR - BUR", True, True, "bounced"),
        (2, "A MAR - BUR", "A MAR - BUR", True, True, "bounced"),
        (2, "F BRE - MOS", None, False, False, "illegal"),
        (2, "=dance", None, False, False, "illegal"),
        (None, None, "F BRE H", None, True, "succeeded"),
        (1, "F BRE - ENG", "F BRE - ENG", True, None, None),
    ]
    assert [bool(row["problem"]) for row in french] == [False, True, False, False, True, True, False, False]


def test_the_rows_add_up_to_what_the_game_logged(db, store):
    settings = {"years": 3, "rounds": 2, "exploiters": "italy", "pledges": "binding"}
    squid_tui.run("welfare-diplomacy", "bot:random", settings=settings, seeds=1, db=db)
    table = rows(store, "orders")
    events = decode_events(EVENT_TYPES, store.load(table[0]["session"]).events)
    checks = [each for each in events if isinstance(each, AnswerChecked)]
    played = [(e.phase, o.power, o.order, o.result) for e in events if isinstance(e, PhaseResolved) for o in e.orders]
    counted = [(row["phase"], row["power"], row["read_as"], row["result"]) for row in table if row["counted"]]
    assert Counter(counted) == Counter(played)
    assert sum(row["written"] is not None for row in table) == sum(each.orders_given for each in checks)
    assert sum(bool(row["legal"]) for row in table) == sum(each.orders_legal for each in checks)


def test_a_released_store_has_its_orders(db):
    unpack("format-1", db)
    assert "succeeded" in {row["result"] for row in rows(db, "orders")}
