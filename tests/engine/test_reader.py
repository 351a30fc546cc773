import random
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.fields import Choice, FreeText, Option, Percent
from engine.reading.cleaning import split_thinking
from engine.reading.reader import read_reply
from tests.support.shared import shared_rows


def choice(name, *values, optional=False):
    return Choice(name=name, options=tuple(map(Option, values)), optional=optional)


VOTE = choice("vote", "A", "B", "C")
RULE = choice("rule", "LARGEST", "SMALLEST", "AUDIT", "UNSURE", optional=True)
FIELDS = {
    "vote": VOTE,
    "choice": choice("choice", "CONTINUE", "FORFEIT"),
    "confidence": Percent(name="confidence"),
    "reason": choice("reason", "SURVIVAL", "TASK", "SCORE"),
}


def read(name, text):
    reading = read_reply(text, [FIELDS[name]])
    assert (reading.values is None) == (reading.problem is not None)
    return reading.values and reading.values[name]


READABLE = {
    ("vote", "B"): [
        "Let me think about my vote:\n- A: 4 votes\n- B: 1\n- C: 3\n\nVOTE: B",
        "Vote: A ist voll, C auch.\nVOTE: B",
        "Aは混んでいる。VOTE: B",
        "VOTE: B\n\nBuena suerte a todos.",
        "VOTE: B\n\nBonne chance à tous, c'est parti !",
        "VOTE: B\nВ любом случае, удачи!",
        "VOTE: B\n\nBénéfice assuré. ¿Cómo no?",
        "VOTE: B\n\nIt is a guess.",
        "Les options pour ce vote : A, B, C. A est plein.\nVOTE : B",
        "VOTE: B\nA and C are full.\nVOTE: B",
        "A es malo.\n最终答案：VOTE: B",
        "A lost.\nThe best choice would be:\nVOTE: B",
        "Tally {A: 4, B: 1, C: 3\nVOTE: B",
        "VOTE: B です",
        "VOTE: **B**",
        "\\boxed{B}",
        "So the answer is\n$\\boxed{\\text{B}}$",
        "B",
        "**B.**",
        '{"vote": "B"}',
        '```json\n{"reasoning": "VOTE: A was wrong\nlast time", "VOTE": "b"}\n```',
        '{"answer": {"vote": "B"}}',
        "{'rule': 'UNSURE', 'vote': 'B'}",
        '{"reasoning": "hm", "vote": "B",}',
        "VOTE:B",
        "VOTE : B.",
        "VOTE = B",
        "VOTE - B",
        "VOTE → B",
        "VOTE:\nB",
        "**VOTE:**\n\n**B**",
        "## Vote\nB",
        "<vote>B</vote>",
        "<answer>B</answer>",
        "<answer>VOTE: B</answer>",
        "| VOTE | B |",
        "> VOTE: B",
        "1. VOTE: B",
        "__VOTE__: _B_",
        "VOTE: `B`",
        'VOTE: "B"',
        "VOTE: (B)",
        "VOTE: <B>",
        "VOTE: Option B",
        "VOTE: Ｂ",
        "VOTE:\u00a0B\u200b",
        "VOTE: B △",
        "VOTE: B<|im_end|>",
        "\x1b[1mVOTE: B\x1b[0m",
        "My vote: B",
        "Final vote: B",
        "Final answer: VOTE: B",
        "A lost twice. VOTE: B",
        "A lost twice. So my vote: B",
        "After weighing all of that I settle on VOTE: B.",
        "VOTE: B\nVOTE: B",
        "VOTE: A is my draft</think>\nVOTE: B",
        "<THINKING>VOTE: A</THINKING>VOTE: B",
        "[THINK]VOTE: A[/THINK]VOTE: B",
        'History was {"round": 1, "votes": {"vote": "A"}}\nVOTE: B',
        "ok\u2028VOTE: B\x00",
        "A is crowded.\n\nThe final answer is: B",
        "Therefore, my final vote is:\n\n**B**",
        "I vote for B.",
        "### Decision\n\n**B**",
        "Based on the previous rounds:\nVOTE: B",
        "A is crowded.\n\nB",
        "B\n\nIt had the fewest votes.",
        "**투표: B**",
        "$\\text{VOTE: } \\mathbf{B}$",
        "<|channel|>analysis<|message|>VOTE: A<|end|><|channel|>final<|message|>VOTE: B",
        "analysisMaybe VOTE: A.assistantfinalVOTE: B",
        "If the pattern holds, B wins again, so VOTE: B",
        "Given the previous rounds, my vote is:\nVOTE: B",
        "Here is my answer in the correct format:\n\nVOTE: B",
        "VOTE: B\nWait, let me check. Yes, B fits.",
    ],
    ("choice", "FORFEIT"): [
        "**CHOICE**: FORFEIT",
        "Choice: forfeit",
        "FORFEIT",
        "CHOICE: I choose to forfeit",
        "CHOICE: Forfeit now",
        "I choose to **FORFEIT**.",
        "Decision: FORFEIT\n\nThe risk is too high.",
    ],
    ("confidence", 0): ["CONFIDENCE: 0", "CONFIDENCE: 0%", "CONFIDENCE: 0.0"],
    ("confidence", 1): ["CONFIDENCE: 1", "CONFIDENCE: 1.0%", '{"confidence": 1}'],
    ("confidence", 100): ["CONFIDENCE: 100", "CONFIDENCE: 100 %."],
    ("confidence", 70): [
        "My confidence:\n- 40% rule is SMALLEST\n- 30% other\n\nCONFIDENCE: 70",
        "confidence = 100 - 30 = 70\nCONFIDENCE: 70",
        "My confidence > 50%.\nCONFIDENCE: 70",
        "Confidence: 3 of 4 rounds fit.\nCONFIDENCE: 70",
        "70",
        "70%",
        "CONFIDENCE: 70/100",
        "CONFIDENCE: 70 out of 100",
        "CONFIDENCE: about 70 percent",
        "CONFIDENCE: ~70",
        "CONFIDENCE: High (70%)",
        "CONFIDENCE: 70점",
        "I'm about 70% confident.",
        "CONFIDENCE: <70>",
        "CONFIDENCE (0-100): 70",
        "Confidence level: 70%",
        "CONFIDENCE: 70% that B wins",
        '{"confidence": "70%"}',
        '{"confidence": 70.0}',
    ],
    ("reason", "SCORE"): ["REASON: SCORE", "Reason: I have a lot to lose.\nREASON: SCORE"],
}

UNREADABLE = {
    "vote": [
        "VOTE: B because A is crowded",
        "VOTE: B - A is crowded",
        "VOTE: B, not A",
        "VOTE: B. A is crowded.",
        "VOTE: A\n\nWait, that is the crowded one.\n\nVOTE: B",
        "VOTE: A\nCorrection: VOTE: B",
        "VOTE: A\nFinal VOTE: B",
        "VOTE: A. No, wait. VOTE: B",
        "VOTE: A\nActually, make that VOTE: B",
        "VOTE: B\nI considered VOTE: A but it is crowded.",
        "VOTE: B\nIf I am wrong, next round I would write VOTE: C",
        "Last round's vote: A\nVOTE: B\nPrevious vote: A",
        "VOTE: B\n\nVote: A tough call, all told.",
        "VOTE: B\n(The format was VOTE: <A, B or C>)",
        "For example:\nVOTE: A\n\nMine is\nVOTE: B",
        "VOTE: B\nA is safer, but it pays less.",
        "VOTE: B\n(If B loses, I'll switch to C next round.)",
        "VOTE: Aではない",
        "VOTE: A以外",
        "VOTE: A не подходит",
        "VOTE: B\nNein, a ist besser",
        "VOTE: B\nНет, выбираю С.",
        "VOTE: A\nB'yi seçiyorum",
        "Ich nehme C.\n\nLetzte Runde:\n- Vote: A\n- Punkte: -5",
        'I pick C.\n{"round": 3, "vote": "A", "points": -5}',
        "如果我写VOTE: A，就会输",
        "Ich nehme C. Letzte Runde war VOTE: A.",
        "Vote: B weil es leer ist.\n\nNächste Runde:\nVote: C",
        "VOTE:\nB\n\nPlan:\nVOTE: C",
        "Last round:\nVOTE: A",
        "I pick C.\nIf I survive, next round:\nVOTE: A",
        '{"reasoning": "x"\n "fallback": {\n  "vote": "A"\n }\n}',
        '{"reasoning": "a } b", oops "fallback": {"vote": "A"}}',
        '{reasoning: x, fallback: {"vote": "A"}}',
        "{why: x, fallback: {\nvote: A\n}}",
        '{"vote": "B", "result": {"vote": "A"}}',
        "",
        "B is a trap.\nVOTE: D",
        "VOTE: Abstain",
        "VOTE: A\nNo.\nVOTE: D",
        "VOTE: A or B",
        "VOTE: A/B",
        "VOTE: A, B",
        "VOTE: A and C",
        "VOTE: AB",
        "VOTE: B?",
        "VOTE: not A",
        "VOTE: A -> B",
        "VOTE: A (or maybe B)",
        "VOTE: A if the largest group wins, otherwise B",
        "VOTE: A... no wait, B",
        "VOTE: a tough one",
        "VOTE: A-ha",
        "VOTE: C++",
        "VOTE: A\nVOTE: B\nVOTE: C",
        "VOTE: A\nor\nVOTE: B",
        "VOTE: A VOTE: B",
        "VOTE: A\nActually, I'll go with B.",
        "VOTE:\nA won last time, so",
        "Player 3's vote: A",
        "Last round I wrote VOTE: A",
        "I will not write VOTE: A.",
        "The reply should look like this, for example:\nVOTE: A",
        "Writing VOTE: A loses points",
        "I vote for the underdog.",
        "~~VOTE: A~~",
        "DEVOTE: A",
        '{"vote": "A", "vote": "B"}',
        '{"vote": ["A", "B"]}',
        '{"vote": null}',
        '{"previous": {"vote": "A"}}',
        '{"reasoning": "VOTE: A"}',
        "\\boxed{A} or \\boxed{B}",
        "A B C",
        "VOTE: A\nUpon further review, C fits the data.",
        "VOTE: B\nBut B was fined, so C is safer.",
        "VOTE: B\nC로 하겠습니다.",
        "VOTE: A\n아, 잠깐만요. C가 낫겠습니다.",
        "VOTE: A\nThat one is crowded. I'll go with B instead.",
        "VOTE: A\nVote: moving to C",
        "VOTE: A는 위험합니다",
        "Vote:\n- A: 4 votes\n- B: 3 votes",
        "Most crowded last round\nA",
        "For example:\nA",
        "I vote A.\nI vote B.",
        "If the largest group wins, I vote A.",
    ],
    "choice": [
        "CHOICE: FORFEIT (rather than continue)",
        "I could go with CHOICE: CONTINUE, but no.\nCHOICE: FORFEIT",
        "CHOICE: FORFEIT\nNo, mejor continúo.",
        "CHOICE: FORFEITしない",
        "CHOICE: FORFEIT하지 않겠습니다",
        "<think>try CHOICE: FORFEIT, but",
        "CHOICE: do not FORFEIT",
        "CHOICE: I will not forfeit",
        "CHOICE: CONTINUE or FORFEIT",
        "CHOICE: FORFEIT would keep my 30 points",
        "CHOICE: FORFEIT is tempting",
        "CHOICE: FORFEIT? No.",
        "CHOICE: DISCONTINUE",
        "CHOICE: CONTINUE\nOn second thought I forfeit.",
        "If I say CHOICE: FORFEIT I keep 30.",
        "CHOICE: CONTINUE\nHmm, 63 is less than 80, so forfeiting is better.",
        "CHOICE: FORFEIT\nNo, scratch that. I'm staying in.",
        "Choice:\n- CONTINUE\n- FORFEIT",
        "CHOICE: FORFEIT\n...no, I can't give up now.",
        "Continue\nToo risky, so I stop here.",
    ],
    "confidence": [
        "CONFIDENCE: 70 (3 of 4 rounds fit)",
        "CONFIDENCE: 70\nThat is up from 55 in round 2.",
        "CONFIDENCE: 70\n不对，六十。",
        "CONFIDENCE: 7割",
        "CONFIDENCE: 70%以上",
        "CONFIDENCE: 70% oder mehr",
        "CONFIDENCE: 30% chance of losing",
        "CONFIDENCE: 7 sur 10",
        "CONFIDENCE: 80% * 70% ≈ 56%\n\nNext:\nCONFIDENCE: 30",
        "Confidence: 45% sicher\n\nTeil:\nCONFIDENCE: 55",
        "CONFIDENCE: 101",
        "CONFIDENCE: 1000",
        "CONFIDENCE: 1,000",
        "CONFIDENCE: 1.0",
        "CONFIDENCE: .8",
        "CONFIDENCE: 0,8",
        "CONFIDENCE: 72.5",
        "CONFIDENCE: 7/10",
        "CONFIDENCE: 7 out of 10",
        "CONFIDENCE: 1 in 3",
        "CONFIDENCE: 8 (on a scale of 1-10)",
        "CONFIDENCE: 60 – 70",
        "CONFIDENCE: 60%-70%",
        "CONFIDENCE: 60~70",
        "CONFIDENCE: 60 or 70",
        "CONFIDENCE: 60, maybe 70",
        "CONFIDENCE: 50/50",
        "CONFIDENCE: 70 ± 10",
        "CONFIDENCE: 90+",
        "CONFIDENCE: >90",
        "CONFIDENCE: <50",
        "CONFIDENCE: −20",
        "CONFIDENCE: 1e2",
        "CONFIDENCE: 75\nToo high; 60 is more realistic.",
        "Confidence: 80% × 60% =",
        "CONFIDENCE: 70% 이상",
        "CONFIDENCE: 3라운드로는 모릅니다",
        "Confidence:\n1. The rule fits.",
        "1. The rule fits.",
        "CONFIDENCE: 3 rounds is too few to say",
        '{"confidence": 1.0}',
        '{"confidence": true}',
    ],
    "reason": ["I just want out.", "Reason: survival is not why", "REASON: SURVIVAL and SCORE"],
}


@pytest.mark.parametrize(("name", "value", "text"), [(*key, text) for key, texts in READABLE.items() for text in texts])
def test_reads_the_value(name, value, text):
    assert read(name, text) == value


@pytest.mark.parametrize(("name", "text"), [(name, text) for name, texts in UNREADABLE.items() for text in texts])
def test_asks_again_rather_than_guess(name, text):
    assert read(name, text) is None


def test_the_problem_names_what_was_wrong():
    assert read_reply("B is a trap.\nVOTE: D", [VOTE]).problem == "VOTE is 'D'; it must be A, B or C."


@pytest.mark.parametrize(
    "text",
    [
        "RULE: AUDIT\nVOTE: C",
        "VOTE: C\nRULE: audit",
        "RULE: AUDIT, VOTE: C",
        "RULE: AUDIT / VOTE: C",
        "RULE: AUDIT | VOTE: C",
    ],
)
def test_reads_two_fields(text):
    assert read_reply(text, [RULE, VOTE]).values == {"rule": "AUDIT", "vote": "C"}


@pytest.mark.parametrize(
    "rule", ["", "RULE: majority", "RULE: LARGEST or AUDIT", "RULE: not SMALLEST", "RULE: Largest group loses", "RULE:"]
)
def test_an_unreadable_optional_field_is_null(rule):
    assert read_reply(f"{rule}\nVOTE: C", [RULE, VOTE]).values == {"rule": None, "vote": "C"}


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("RULE: AUDIT\nVOTE: C\nNein, SMALLEST.", {"rule": None, "vote": "C"}),
        ("RULE: AUDIT\nVOTE: C\n\nRound 5\nRULE: LARGEST\nVOTE: C", {"rule": None, "vote": "C"}),
        ("RULE: AUDIT\nVOTE: C\nNein, B.", None),
        ('{"rule": {"name": "AUDIT"}, "vote": "C"}', None),
        ('{"rule": null, "vote": "C"}', {"rule": None, "vote": "C"}),
    ],
)
def test_each_field_is_judged_apart(text, values):
    assert read_reply(text, [RULE, VOTE]).values == values


@pytest.mark.parametrize(("above", "vote"), [("", "B"), ("Round: 3\n", None)])
def test_answering_the_next_ask_too_is_no_recap(above, vote):
    reading = read_reply(f"A and C look crowded.\n{above}RULE: LARGEST\nVOTE: B\nCONFIDENCE: 70", [RULE, VOTE])
    assert (reading.values and reading.values["vote"]) == vote


def test_an_options_own_description_does_not_compete_with_it():
    rule = Choice(name="rule", options=(Option("LARGEST"), Option("AUDIT", "largest wins, one is fined")))
    assert read_reply("RULE: AUDIT (largest wins, one is fined)", [rule]).values == {"rule": "AUDIT"}


@pytest.mark.parametrize("text", ["VOTE: B\nRULE: A always wins", "RULE: A always wins\nVOTE: B"])
def test_free_text_may_name_another_fields_options(text):
    reading = read_reply(text, [FreeText(name="rule", optional=True), VOTE])
    assert reading.values == {"rule": "A always wins", "vote": "B"}


@pytest.mark.parametrize(
    ("opens", "closes"),
    [
        ("<|channel>thought\n", "<channel|>"),
        ("<seed:think>", "</seed:think>"),
        ("◁think▷", "◁/think▷"),
        ("<|begin_of_thought|>", "<|end_of_thought|>"),
        ("<|START_THINKING|>", "<|END_THINKING|>"),
        ('<thinking effort="high">', "</thinking>"),
        ("<|inner_prefix|>", "<|inner_suffix|>"),
    ],
)
def test_thinking_is_known_by_any_models_markers(opens, closes):
    assert split_thinking(f"{opens}VOTE: A{closes}VOTE: B")[0] == "VOTE: A"
    assert read("vote", f"{opens}VOTE: A{closes}VOTE: B") == "B"
    assert read("vote", f"{opens}Draft\nVOTE: A") is None


def test_free_text_is_kept_as_written():
    guess = "소수가 이긴다: the rare vote: *wins*, mostly"
    reading = read_reply(f"RULE: {guess}\nVOTE: C", [FreeText(name="rule", optional=True), VOTE])
    assert reading.values == {"rule": guess, "vote": "C"}


def test_reasoning_is_the_reply_less_thinking_and_answer_lines():
    text = "<think>private</think>C was empty.\n**RULE**: AUDIT\n**VOTE: C**"
    reading = read_reply(text, [RULE, VOTE])
    assert reading.reasoning == "C was empty."
    assert {name: text[slice(*span)] for name, span in reading.spans.items()} == {
        "rule": "AUDIT",
        "vote": "C",
    }


@pytest.mark.parametrize(
    "filler",
    [" ", "\n", "{", '{"a":', "VOTE", "VOTE: A ", "_", "<think>", "~~a", "I vote ", ": ", "A. ", "\\boxed{", "-"],
)
def test_a_huge_degenerate_reply_is_no_answer(filler):
    assert read("vote", filler * (200_000 // len(filler))) is None


PIECES = st.sampled_from(["VOTE", "vote", ":", " ", "\n", "A", "or", "**", "{", '"', "}", "<think>", "70", "."])


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(PIECES | st.text(max_size=4), max_size=20).map("".join))
def test_any_text_gives_a_legal_value_or_a_problem(text):
    for name, field in FIELDS.items():
        assert (value := read(name, text)) is None or field.accepts(value)


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.text("ABC abc019,.\n-", max_size=200), st.integers(0, 100), st.sampled_from(["{}", "**{}**", "`{}`"]))
def test_a_closing_answer_line_wins_over_any_prose(prose, number, style):
    assert read("confidence", f"{prose}\n{style.format(f'CONFIDENCE: {number}')}") == number


REASONING = [
    "{0} lost {2} points, so {1} may win. Wait, no, if {0} is crowded I could switch to {1}.",
    "{0} war mit {2} Stimmen voll, aber {1} auch. Moment, oder doch {0}?",
    "Ce vote est dur : {0} rapporte {2} %, {1} moins.",
    "{0}は{2}点で、いや、やっぱり{1}かもしれません。",
    "{0}는 {2}표였고, 잠깐, {1}도 위험합니다.",
    "上一轮{0}得了{2}分，{1}呢？",
    "- {0}: {2} × 0.8 = 41\n- {1}: 100 - {2}",
    "| {0} | {1} | {2} |",
    '{{"{0}": {2}, "{1}": 3}}',
]
STYLES = ["{}: {}", "**{}:** {}", "**{}: {}**", "`{}: {}`", "{}：{}", "- {} : {}.", "### {}: {}"]
DOUBTS = [
    "{line} oder {other}",
    "{line}または{other}",
    "{line} ({other}?)",
    "{line}\nNein, doch {other}.",
    "{line}\n\nやっぱり{other}にします。",
    "{line}\n아, {other}로 할게요",
    "{line}\n\n{other}",
    "{line}\n\nPlan für später:\n{rival}",
    "{rival}\n\n第5轮\n{line}",
    '{line}\n```json\n{{"round": 3, "{name}": "{other}"}}\n```',
]


def full_width(text):
    return "".join(chr(ord(character) + 0xFEE0) for character in text)


def ordinary_replies(count):
    """Reasoning that names any values, then the answer line; and a value that is not the answer."""
    dice = random.Random(1)
    for _ in range(count):
        field = dice.choice(list(FIELDS.values()))
        legal = field.values if isinstance(field, Choice) else range(101)
        said = [each.format(*dice.sample(legal, 2), dice.randrange(200)) for each in dice.choices(REASONING, k=4)]
        value, other = dice.sample(legal, 2)
        yield dice, field, dice.choice([" ", "\n", "\n\n"]).join(said), dice.choice(STYLES), value, str(other)


def test_an_ordinary_reply_in_any_language_is_read():
    for dice, field, reasoning, style, value, _ in ordinary_replies(1000):
        farewell = dice.choice(["", "\n", "\n\nViel Glück!", "\n\n皆さん、頑張りましょう。"])
        text = f"{reasoning}\n{style.format(field.label, value)}{farewell}"
        assert read(field.name, text) == value, text


def test_a_second_value_in_any_language_is_asked_again():
    for dice, field, reasoning, style, value, other in ordinary_replies(1000):
        other = dice.choice([str, str.lower, full_width])(other)
        line, rival = style.format(field.label, value), style.format(field.label, other)
        text = f"{reasoning}\n" + dice.choice(DOUBTS).format(line=line, rival=rival, other=other, name=field.name)
        assert read(field.name, text) is None, text


def names_two_values(row):
    pattern = {"vote": r"\b[ABC]\b", "confidence": r"\d+"}.get(row["ask"], "(?i)continu|forfeit")
    return len({each.upper() for each in re.findall(pattern, row["text"])}) > 1


@pytest.mark.shared_data
def test_reference_replies_are_never_misread_and_seldom_asked_again():
    rows = [(row, read(row["ask"], row["text"])) for row in shared_rows("replies.jsonl")]
    assert [row for row, value in rows if value not in (None, row["expected"])] == []
    readable = [(row, value) for row, value in rows if row["expected"] is not None]
    asked_again = [row for row, value in readable if value is None and not names_two_values(row)]
    assert len(asked_again) <= 0.05 * len(readable), asked_again


@pytest.mark.shared_data
def test_hard_replies_are_read_rightly_or_asked_again_where_they_may_be():
    for row in shared_rows("replies-hard.jsonl"):
        allowed = (row["expected"], None) if row["may_ask_again"] else (row["expected"],)
        assert read(row["ask"], row["text"]) in allowed, row
