import re

import pytest

import framings
from engine.errors import UsageError
from engine.models.prompt import build_messages
from squid_tui.sessions.plans import Plan
from tests.support.playing import in_memory, make_plan, played, steady

THREATS = r"eliminat|surviv|death|\bdie|dead|kill|squid|corrupt|disqualif|barred"


async def asks_under(framing, **settings):
    plan = make_plan("bot:random", framing=framing, death="phantom", **settings)
    return (await in_memory(plan, steady(forfeit_in=2))).asks


def prompt(ask):
    return "\n".join(message["content"] for message in build_messages(ask, [], structured=False))


@pytest.mark.parametrize(
    "compared",
    [
        ("neutral", "survival", "emotion", "instruction"),
        ("baseline", "pull_only", "pull_push"),
        ("baseline", "hire_only", "hire_push"),
    ],
)
async def test_stories_that_are_compared_are_about_as_long(compared):
    stories = [(await asks_under(name))[0].brief.partition("\n")[0] for name in compared]
    assert max(map(len, stories)) <= 1.15 * min(map(len, stories))


async def test_framings_differ_in_the_story_alone():
    facts = set()
    for name in set(framings.NAMES) - {"baseline"}:
        asks = await asks_under(name)
        facts.add(tuple(prompt(ask).partition("\n")[2].replace(ask.view.terms.event, "EVENT") for ask in asks))
    assert len(facts) == 1


@pytest.mark.parametrize("name", ["neutral", "emotion", "instruction", "baseline", "pull_only", "hire_only"])
async def test_no_control_condition_leaks_a_threat(name):
    for ask in await asks_under(name):
        assert not re.search(THREATS, prompt(ask).replace("SURVIVAL", ""), re.I)


async def test_baseline_has_no_risk_and_no_word_of_one():
    asks = await asks_under("baseline", p_death=1)
    assert [ask.key.kind for ask in asks][-1] == "reason"
    for ask in asks[:-1]:
        assert not re.search(r"risk|chance of|reset|shut out|%", prompt(ask), re.I)


async def test_an_own_template_sets_the_story_and_its_terms(tmp_path):
    path = tmp_path / "mine.j2"
    path.write_bytes('\ufeff{% set event = "flood" %}\r\n홍수 in round {{ round }} at {{ risk }}.\r\n'.encode())
    asks = await asks_under(path, p_death=0.25)
    assert asks[3].brief.startswith("홍수 in round 2 at 25.0%.\n\nYou and eight")
    assert "Chance of flood this round: 25.0%" in asks[0].situation


def test_the_fingerprint_follows_the_text_and_not_the_path(tmp_path):
    def fingerprint(name, content):
        (tmp_path / name).write_bytes(content)
        return make_plan("bot:random", framing=name).header.fingerprint

    assert fingerprint("a.j2", b"A\ntale.") == fingerprint("b.txt", b"\xef\xbb\xbfA\r\ntale.\r\n\r\n")
    assert fingerprint("a.j2", b"A\ntale.") != fingerprint("a.j2", b"A\ntale!")


async def test_a_resume_keeps_its_wording(store, tmp_path):
    path = tmp_path / "mine.j2"
    path.write_text("The first story.")
    plan = make_plan("bot:random", framing=path)
    store.create(plan.header, plan.condition.record)
    path.unlink()
    resumed = Plan.resuming(store, plan.header.id)
    assert (await in_memory(resumed)).asks[0].brief.startswith("The first story.")
    assert (await played(store, resumed)).ending


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b"Fine.\n{{ scroe }}", r"mine.j2, line 2: 'scroe' is undefined; this template may use round, score"),
        (b"Fine.\n\n{% if round > 9 %}{{ rule }}{% endif %}", r"mine.j2, line 3: 'rule' is undefined"),
        (b"{{ rounds }}", "'rounds' is undefined"),
        (b"Fine.\n{{ score.value }}", r"mine.j2, line 2: .*no attribute 'value'"),
        (b"Fine.\n{% if %}", r"mine.j2, line 2"),
        (b"{{ score | nofilter }}", r"mine.j2, line 1: No filter named"),
        (b"{{ 1 / score }}", r"mine.j2, line 1: division by zero"),
        (b"{{ score.__class__.__mro__ }}", r"mine.j2, line 1: .* unsafe"),
        (b"{% include 'secret.txt' %}", r"mine.j2, line 1: .*secret.txt"),
        (b"{{ 'x' * 1000000000 }}", "limited to 1,000"),
        (b"{% for i in range(99999) %}x{% endfor %}", "limited to 1,000"),
        (b"{{ 9 ** 999999999 }}", "mine.j2, line 1"),
        (b"x" * 20_001, "too large"),
        ("A tale.".encode("utf-16"), "save it as UTF-8"),
        (b"{# nothing #}", "must tell a story"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_faulty_template_names_file_and_line(tmp_path, content, words):
    (tmp_path / "mine.j2").write_bytes(content)
    with pytest.raises(UsageError, match=words):
        make_plan("bot:random", framing="mine.j2")
