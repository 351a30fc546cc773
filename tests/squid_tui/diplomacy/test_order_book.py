import pytest

from squid_tui.games.welfare_diplomacy.tui.order_book import OrderBook, steps_of
from tests.support.playing import in_memory, make_plan
from welfare_diplomacy.rules import position_from_data, standard_board
from welfare_diplomacy.settings import Settings
from welfare_diplomacy.view import View


@pytest.mark.parametrize("variant", ["welfare", "standard"])
async def test_every_legal_order_can_be_picked_step_by_step(variant):
    plan = make_plan("bot:random", game="welfare-diplomacy", variant=variant, years=6, rounds=0, probe="off", seed=4)
    picked = set()
    for ask in (await in_memory(plan)).asks[::3]:
        for province, orders in OrderBook(ask.view).legal.items():
            for order in orders:
                book = OrderBook(ask.view)
                book.select(province)
                for step in steps_of(order, standard_board()):
                    assert step in book.next_steps()
                    book.take(step)
                assert book.orders == {province: order}
                picked.add(order.action.name)
    assert picked >= {"HOLD", "MOVE", "SUPPORT", "CONVOY", "BUILD"}


def test_a_click_that_could_mean_either_coast_leaves_it_to_the_list():
    book = OrderBook(
        View("FRANCE", Settings(), position_from_data(standard_board(), units={"FRANCE": ["F MAO"]}), (), ())
    )
    book.point_at("MAO")
    book.point_at("SPA")
    assert (book.orders, [step.label for step in book.next_steps() if step.place == "SPA"]) == (
        {},
        ["to SPA/NC Spain", "to SPA/SC Spain"],
    )
    book.point_at("POR")
    assert str(book.orders["MAO"]) == "F MAO - POR"


@pytest.mark.parametrize(
    ("typed", "completed"),
    [
        ("par-b", "par-bRE"),
        ("a par - bu", "a par - buR"),
        ("par s m", "par s mAR - BUR"),
        ("Paris - Bu", "Paris - Burgundy"),
        ("x", None),
    ],
)
def test_completion(typed, completed):
    position = position_from_data(standard_board(), units={"FRANCE": ["A PAR", "A MAR"]})
    assert OrderBook(View("FRANCE", Settings(), position, (), ())).completion(typed) == completed
