import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.fields import Essay, Letters, TextList
from engine.reading.reader import read_reply

FIELDS = (TextList(name="orders"), Letters(name="messages", optional=True, recipients=("GLOBAL", "ITALY")))
GOOD = '{"reasoning": "so", "orders": ["A PAR H"], "messages": {"Italy": "Ciao"}}'


@pytest.mark.parametrize(
    "text",
    [
        GOOD,
        f"```json\n{GOOD}\n```",
        f"Here you are:\n{GOOD}\nGood luck {{all}}!",
        f'<think>{{"orders": ["A PAR - BUR"]}}</think>{GOOD}',
        f"{GOOD}\nOnce more:\n{GOOD}",
        '{"messages": {"ITALY": "Ciao"}}\n{"reasoning": "so", "orders": ["A PAR H"]}',
        f'{{"response": {GOOD}}}',
        GOOD.replace('["A PAR H"]', '"A PAR H"').replace("orders", "Orders"),
        GOOD.replace('"Ciao"', '["Ciao"], "GLOBAL": null, "FRANCE": ""'),
    ],
)
def test_reads_the_object(text):
    reading = read_reply(text, FIELDS)
    assert (reading.values, reading.reasoning) == ({"orders": ["A PAR H"], "messages": {"ITALY": "Ciao"}}, "so")
    assert "A PAR H" in text[slice(*reading.spans["orders"])]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (GOOD[:-1], "no valid JSON object"),
        (GOOD.replace('H"]', 'H",]'), "line 1"),
        (GOOD.replace('"', "'"), "no valid JSON object"),
        (f"{GOOD}\nOr rather:\n{GOOD[:40]}", "no valid JSON object"),
        (f'{{"orders": ["A PAR - BUR",], "fallback": {GOOD}}}', "no valid JSON object"),
        (f'{{"reasoning": "say "no}}" now", "fallback": {GOOD}}}', "no valid JSON object"),
        (f"{{plans: [1, {GOOD}]", "no valid JSON object"),
        (f'"reasoning": "so", "fallback": {GOOD}}}', "no valid JSON object"),
        (f'{{"orders": ["A PAR - BUR",]}}\nFallback:\n{GOOD}', "no valid JSON object"),
        (f'{{"orders": []}}\nFallback:\n{GOOD}', "given once"),
        (GOOD.replace('"Ciao"', '{"text": "Ciao"}'), "from recipient to text"),
        (GOOD.replace('"Ciao"', '["Ciao", 7]'), "from recipient to text"),
        (GOOD.replace("messages", "message"), "from recipient to text"),
        ('{"orders": [], "messages": "hi"}', "from recipient to text"),
        ('{"orders": [], "messages": [{"to": "ITALY", "text": "hi"}]}', "from recipient to text"),
        ("A PAR H", '"orders"'),
        ('{"messages": {"ITALY": "Ciao"}}', '"orders"'),
        ('{"orders": null}', "a list of strings"),
        ('{"orders": [{"unit": "PAR"}]}', "a list of strings"),
        ('{"orders": ["A PAR H"], "orders": []}', "given once"),
        (json.dumps({"orders": ["A PAR H"] * 201}), "a list of strings"),
        ('{"orders":' * 100_000, "no valid JSON object"),
    ],
    ids=lambda value: value[:40],
)
def test_asks_again(text, words):
    reading = read_reply(text, FIELDS)
    assert reading.values is None
    assert words in reading.problem


@pytest.mark.parametrize("rest", ["", ', "messages": null', ', "messages": ""'])
def test_messages_may_be_left_out(rest):
    assert read_reply(f'{{"orders": []{rest}}}', FIELDS).values == {"orders": [], "messages": None}


def test_two_texts_for_one_recipient_are_one_letter():
    text = '{"orders": [], "messages": {"ITALY": "One.", "italy": "Two."}}'
    assert read_reply(text, FIELDS).values["messages"] == {"ITALY": "One.\nTwo."}


@pytest.mark.parametrize("text", [GOOD, GOOD.removeprefix('{"reasoning":'), f"Here it is:\n{GOOD}"])
def test_a_prefilled_opening_may_or_may_not_come_back(text):
    reading = read_reply(text, FIELDS, '{"reasoning":')
    assert text[slice(*reading.spans["orders"])] == '["A PAR H"]'


@pytest.mark.parametrize("text", ["All is calm.", "**Summary:** All is calm.\n", '{"summary": "All is calm."}'])
def test_an_essay_is_the_whole_reply(text):
    assert read_reply(text, [Essay(name="summary", under_words=4)]).values == {"summary": "All is calm."}
    assert "1 to 2 words" in read_reply(text, [Essay(name="summary", under_words=3)]).problem


JSON = st.recursive(
    st.none() | st.integers() | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(["orders", "messages", "x"]), inner),
)


@settings(derandomize=True, max_examples=200, deadline=None)
@given(JSON)
def test_any_json_gives_legal_values_or_a_problem(document):
    reading = read_reply(json.dumps(document), FIELDS)
    assert reading.problem or all(reading.values[f.name] is None or f.accepts(reading.values[f.name]) for f in FIELDS)
