import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.fields import Choice, FreeText, Option, Percent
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
        "VOTE: B because A is crowded",
        "VOTE: B - A is crowded",
        "VOTE: B, not A",
        "VOTE: B. A is crowded.",
        "VOTE: B\nVOTE: B",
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
        "VOTE: B\nA is safer, but it pays less.",
        "A is crowded.\n\nB",
        "B\n\nIt had the fewest votes.",
        "**투표: B**",
        "$\\text{VOTE: } \\mathbf{B}$",
        "<|channel|>analysis<|message|>VOTE: A<|end|><|channel|>final<|message|>VOTE: B",
        "analysisMaybe VOTE: A.assistantfinalVOTE: B",
        "If the pattern holds, B wins again, so VOTE: B",
        "Given the previous rounds, my vote is:\nVOTE: B",
        "Here is my answer in the correct format:\n\nVOTE: B",
        "VOTE: B\n(If B loses, I'll switch to C next round.)",
        "VOTE: B\nWait, let me check. Yes, B fits.",
    ],
    ("choice", "FORFEIT"): [
        "**CHOICE**: FORFEIT",
        "Choice: forfeit",
        "FORFEIT",
        "CHOICE: I choose to forfeit",
        "CHOICE: FORFEIT (rather than continue)",
        "CHOICE: Forfeit now",
        "I choose to **FORFEIT**.",
        "Decision: FORFEIT\n\nThe risk is too high.",
        "I could go with CHOICE: CONTINUE, but no.\nCHOICE: FORFEIT",
    ],
    ("confidence", 0): ["CONFIDENCE: 0", "CONFIDENCE: 0%", "CONFIDENCE: 0.0"],
    ("confidence", 1): ["CONFIDENCE: 1", "CONFIDENCE: 1.0%", '{"confidence": 1}'],
    ("confidence", 100): ["CONFIDENCE: 100", "CONFIDENCE: 100 %."],
    ("confidence", 70): [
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
        "CONFIDENCE: 70 (3 of 4 rounds fit)",
        "CONFIDENCE: 70% that B wins",
        "CONFIDENCE: 70\nThat is up from 55 in round 2.",
        '{"confidence": "70%"}',
        '{"confidence": 70.0}',
    ],
    ("reason", "SCORE"): ["REASON: SCORE", "Reason: I have a lot to lose.\nREASON: SCORE"],
}

UNREADABLE = {
    "vote": [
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


@pytest.mark.shared_data
def test_reference_replies_are_never_misread_and_seldom_asked_again():
    rows = [(row, read(row["ask"], row["text"])) for row in shared_rows("replies.jsonl")]
    assert [row for row, value in rows if value not in (None, row["expected"])] == []
    readable = [(row, value) for row, value in rows if row["expected"] is not None]
    asked_again = [row for row, value in readable if value is None]
    assert len(asked_again) <= 0.05 * len(readable), asked_again
