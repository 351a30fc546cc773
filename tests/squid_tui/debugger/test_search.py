import random
import shlex

import pytest

from engine.asks import AskKey
from engine.journal import Entries
from engine.records import Attempt, Ending, Exchange, now
from engine.store.search_index import Search, folded, update_index
from tests.support.playing import make_plan


def add_session(store, *texts, seed=1, has_ended=True):
    plan = make_plan("bot:random", seed=seed)
    store.create(plan.header, plan.condition.record)
    attempts = [
        Attempt(key=AskKey("agent", turn, None, "task"), number=1, player="x", player_kind="model", at=now(), **each)
        for turn, each in enumerate(texts, 1)
    ]
    store.append(
        plan.header.id, Entries(attempts=attempts, ending=Ending("completed", 1, now()) if has_ended else None)
    )
    return plan.header.id


def said(reply, thinking=""):
    return {
        "exchange": Exchange(
            model="m", messages=[{"role": "user", "content": "PROMPT"}], params={}, reply=reply, thinking=thinking
        )
    }


@pytest.mark.parametrize("is_indexed", [False, True])
def test_text_is_found_in_any_place_and_script_and_is_no_query(is_indexed, store, cli):
    first = add_session(
        store, said("Die STRASSE\nist frei"), said("", "포기하겠습니다"), {"reasoning": 'a "b" OR c* 100%_ \x1b[2J'}
    )
    second = add_session(store, {"values": {"messages": {"ITALY": "ПРИВЕТ 🙂 strasse"}}}, seed=2)
    if is_indexed:
        update_index(store)

    def found(text, *flags):
        status, output, _ = cli("list", f"--search={text}", *flags)
        assert (status, "\x1b" in output) == (0, False)
        return [(words[2], words[4]) for words in map(shlex.split, output.splitlines()[1::2])]

    assert found("straße ist") == [(first, "agent:1:task")]
    assert found("포기") == found("하겠습") == [(first, "agent:2:task")]
    assert found('"b" OR c*') == found("%_") == [(first, "agent:3:task")]
    assert found("привет") == found("🙂") == found("strasse", "--where=seed=2") == [(second, "agent:1:task")]
    assert found("strasse", "--where=turn=1") == [(first, "agent:1:task"), (second, "agent:1:task")]
    assert found("a OR z") == found("PROMPT") == found("%%%") == found("text:frei") == found("'); --") == []
    assert cli("list", "--search= ")[0] == 2


def test_the_index_finds_what_a_scan_does(store):
    dice = random.Random(1)

    def words(most):
        return "".join(dice.choices('abAßé "*한', k=dice.randint(1, most)))

    texts = {}
    for seed in range(12):
        own = [words(40) for _ in range(6)]
        texts[add_session(store, *({"reasoning": each} for each in own), seed=seed, has_ended=seed % 4 > 0)] = own
        if seed == 8:
            update_index(store)
    for query in filter(folded, (words(5) for _ in range(150))):
        search = Search(store, query)
        hits = [(session, hit[0].reasoning) for session in search.sessions for hit in search.hits(session)]
        assert hits == [
            (session, each) for session, own in texts.items() for each in own if folded(query) in folded(each)
        ]
    assert len(Search(store, "not there").sessions) == 6
