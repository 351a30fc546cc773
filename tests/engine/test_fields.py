"""Every kind of field can be asked for, and read, in any company."""

import json
from itertools import permutations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.asks import Ask, AskKey
from engine.fields import MAX_NUMBER, Choice, Essay, FreeText, Letters, Option, Percent, TextList, WholeNumber
from engine.models.prompt import build_messages, response_format
from engine.reading.reader import read_reply
from engine.template_files import packaged
from engine.wording import Wording

BID = WholeNumber(name="bid", low=-20, high=5000)


def ask_for(*fields):
    wording = Wording(packaged() | dict.fromkeys(("brief.j2", "view.j2", "move.j2"), "Words."))
    return Ask(AskKey("agent", 1, None, "move"), None, fields, wording)


def prompt_for(*fields, structured=False):
    return build_messages(ask_for(*fields), (), structured=structured)[1]["content"]


def test_a_whole_number_is_asked_for_with_its_range():
    assert prompt_for(BID).endswith("this line:\nBID: <a whole number from -20 to 5000>")
    assert prompt_for(BID, structured=True).endswith('"bid": a whole number from -20 to 5000')
    schema = response_format(ask_for(BID))["json_schema"]["schema"]
    assert schema["properties"]["bid"] == {"type": "integer", "minimum": -20, "maximum": 5000}
    assert [BID.accepts(each) for each in (-20, 5000, -21, 5001, True, 1.0, "1")] == [True] * 2 + [False] * 5


@pytest.mark.parametrize(
    ("reply", "value"),
    [
        ("There are 80 left, so 16 each.\nBID: 12", 12),
        ("**Bid:** 0", 0),
        ("BID: −5", -5),
        ("BID:-5", -5),
        ("BID:\n-5", -5),
        ("BID: +7.", 7),
        ("BID: <1200>", 1200),
        ("BID: 1200\nYes, 1200.", 1200),
        ("BID: 1.0", 1),
        ("BID: -20 to 5000\nBID: 3", 3),
        ("-5", -5),
        ("The answer is -5.", -5),
        (r"\boxed{-12}", -12),
        ('{"bid": "4"}', 4),
        ('{"bid": 4.0}', 4),
        *((f"BID: {words}", None) for words in ("5001", "-21", "3.5", "1,000", "1.000", "1 000", "5%", "2k", "1e3")),
        *((f"BID: {words}", None) for words in ("4 or 5", "4-5", "8 - 3", "7/10", "five", "<5", "3 thousand", "5?")),
        ("BID: " + "9" * 5000, None),
        ("BID: 5\nNo, -5.", None),
        ("BID: -5\nMake it 5.", None),
        ("BID: 5\nBID: 6", None),
        ('{"bid": true}', None),
        ('{"bid": [1, 2]}', None),
        ('{"bid": null}', None),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_whole_number_is_read_or_asked_again(reply, value):
    reading = read_reply(reply, [BID])
    assert reading.values == (None if value is None else {"bid": value})
    assert (reading.problem is None) == (value is not None)


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.lists(st.integers(-MAX_NUMBER, MAX_NUMBER) | st.integers(-9, 9), min_size=3, max_size=3))
def test_a_number_is_read_exactly_when_it_is_in_range(numbers):
    value, (low, high) = numbers[0], sorted(numbers[1:])
    field = WholeNumber(name="take", low=low, high=high)
    for reply in (f"Of 10, I want some.\nTAKE: {value}", json.dumps({"take": value}), str(value)):
        assert read_reply(reply, [field]).values == ({"take": value} if low <= value <= high else None)


@pytest.mark.parametrize("reply", ["Last time 9.\nBID_1: 3\nBID_2: 4", 'Last time 9.\n{"bid_1": 3, "bid_2": 4}'])
def test_one_number_leaves_no_doubt_about_the_next(reply):
    fields = [WholeNumber(name=name, low=0, high=9) for name in ("bid_1", "bid_2")]
    assert read_reply(reply, fields).values == {"bid_1": 3, "bid_2": 4}


def every_kind(**options):
    return {
        Choice(name="side", options=(Option("UP"), Option("DOWN")), **options): "DOWN",
        WholeNumber(name="take", low=0, high=9, **options): 0,
        Percent(name="confidence", **options): 70,
        FreeText(name="note", **options): "UP by 3",
        Essay(name="plan", under_words=9, **options): "First this.\nThen that.",
        TextList(name="notes", **options): ["one", "two"],
        Letters(name="messages", recipients=("north",), **options): {"north": "Hi"},
    }


@pytest.mark.parametrize("optional", [False, True])
@pytest.mark.parametrize("count", [1, 2, 3])
def test_any_ask_can_be_answered_as_json(count, optional):
    known = every_kind(optional=optional)
    for fields in permutations(known, count):
        values = {field.name: known[field] for field in fields}
        reading = read_reply(json.dumps({"reasoning": "So."} | values), fields)
        assert (reading.values, reading.reasoning) == (values, "So."), fields
        fewer = read_reply(json.dumps(values | {fields[-1].name: None}), fields)
        if count > 1:
            assert fewer.values == (values | {fields[-1].name: None} if optional else None), fields


def test_an_essay_beside_another_field_is_asked_for_as_json():
    essay = Essay(name="plan", under_words=9)
    assert prompt_for(essay).endswith("Reply with the plan alone.")
    assert "one JSON object" in prompt_for(essay, BID)
    assert "one JSON object" in prompt_for(BID, essay)


@pytest.mark.parametrize(
    "reply",
    [
        '{"notes": []}',
        '{"notes": [], "bid": 5001}',
        '{"notes": [], "bid": 1, "bid": 2}',
        '{"notes": [], "bid": 1}\n{"bid": 2}',
        '{"notes": [], "bid": 1}\nMake that 2.',
    ],
)
def test_a_number_in_doubt_beside_a_list_is_asked_again(reply):
    reading = read_reply(reply, [TextList(name="notes"), BID])
    assert (reading.values, '"bid"' in reading.problem) == (None, True)


@pytest.mark.parametrize("options", [{"name": "Bid"}, {"name": "my bid"}, {"name": "reasoning"}, {"low": 10}])
def test_a_field_that_no_reply_could_fill_is_refused(options):
    with pytest.raises(ValueError, match="field"):
        WholeNumber(**{"name": "bid", "low": 0, "high": 9} | options)
