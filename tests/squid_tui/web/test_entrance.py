"""Links, cookies and Prolific. The key that signs here is the test's own."""

import asyncio
import json
import time
from pathlib import Path

import jwt
import pytest
from cryptography.hazmat.primitives.asymmetric import rsa

from squid_tui.web.study.entrance import MAX_WRONG_LINKS_A_MINUTE, device_of
from tests.support.studies import PROLIFIC, open_admission, write_study
from tests.support.visitors import study_site

IDS = {"PROLIFIC_PID": "recruit-77", "STUDY_ID": "s1", "SESSION_ID": "first"}


@pytest.fixture
def admission(store):
    return open_admission(store, write_study(rounds=1, practice=0, contact='"The lab"', more=PROLIFIC))


async def test_a_missing_guessed_or_mismatched_link_opens_nothing(admission):
    async with study_site(admission) as site:
        await site.visit(site.url.with_query(IDS))
        pseudonym, link = site.invite()
        assert (await site.visit(link)).page.title == "Welcome", "a mail program that fetches it leaves no arrival"
        for query, words in [
            ({}, "incomplete"),
            ({"link": ""}, "incomplete"),
            ({"link": "A" * 22}, "not one of this study's"),
            ({"link": pseudonym}, "not one of this study's"),
            (IDS | {"SESSION_ID": ""}, "incomplete"),
            (IDS | {"STUDY_ID": "s2"}, "not one of this study's"),
            (IDS | {"PROLIFIC_PID": "other"}, "does not match"),
            (IDS | {"PROLIFIC_PID": "\0" * 300}, "not one of this study's"),
        ]:
            page = (await site.visit(site.url.with_query(query))).page
            assert page.status == 403 and words in page.text and "The lab" in page.text, query
    assert sorted(each.status for each in admission.participants()) == ["arrived", "invited"]


async def test_a_pseudonym_is_no_key(admission):
    async with study_site(admission) as site:
        visitor = await site.visit(site.url.with_query(IDS))
        (cookie,) = visitor.session.cookie_jar
        assert cookie["httponly"] and cookie["samesite"] == "Lax"
        pseudonym = cookie.value.partition(".")[0]
        for value in (pseudonym, f"{pseudonym}.", f"{pseudonym}.guess"):
            assert (await site.visit(site.url, Cookie=f"{cookie.key}={value}")).page.status == 403


async def test_a_flood_of_wrong_links_gets_a_bare_refusal_and_holds_back_no_right_one(admission):
    async with study_site(admission) as site:
        visitor = await site.visit(site.url)
        statuses = [(await visitor.get(f"?link={each}")).status for each in range(MAX_WRONG_LINKS_A_MINUTE + 1)]
        assert statuses == [403] * MAX_WRONG_LINKS_A_MINUTE + [429]
        assert (await visitor.get(site.invite()[1])).title == "Welcome"


async def test_a_new_submission_goes_back_to_the_same_place_and_is_paid_once(admission, cli):
    async with study_site(admission) as site:
        first = await site.visit(site.url.with_query(IDS))
        await first.reach("confidence")
        second = await site.visit(site.url.with_query(IDS | {"SESSION_ID": "second"}))
        assert second.page.has("confidence") and not second.page.url.query
        await second.get("withdraw")
        await second.send(to="withdraw")
        last = await second.finish()
        assert (await site.visit(site.url.with_query(IDS | {"SESSION_ID": "third"}))).page.html == last.html
    assert len(admission.participants()) == 1
    assert cli("study", "bonuses")[1] == "recruit-77,1.00\n"


@pytest.mark.parametrize("ending", ["completed", "withdrawn", "screened_out", "declined", "withdrawn at the debrief"])
async def test_each_ending_gives_its_code_and_its_advice(admission, ending):
    leaves_at = {"withdrawn": "vote", "declined": "Consent", "withdrawn at the debrief": "About this study"}
    async with study_site(admission) as site:
        visitor = await site.visit(site.url.with_query(IDS))
        if ending in leaves_at:
            await visitor.reach(leaves_at[ending])
            await visitor.get("withdraw")
            await visitor.send(to="withdraw")
        elif ending == "screened_out":
            for _ in range(4):
                await visitor.reach("Check")
                await visitor.send({"answer": "1"})
        page = await visitor.finish()
    paid_as = "completed" if "debrief" in ending else ending
    code = getattr(admission.study.file.codes, paid_as)
    assert f'href="https://app.prolific.com/submissions/complete?cc={code}"' in page.html and code in page.text
    assert ("Please return your submission" in page.text) == (paid_as != "completed")
    assert ("Return your submission on Prolific</a>" in page.html) == (paid_as != "completed")
    assert ("completion code" in page.text) == ("Go back to Prolific</a>" in page.html) == (paid_as == "completed")
    assert ("as a bonus payment" in page.text) == (paid_as in ("withdrawn", "screened_out"))


async def test_with_a_key_set_only_a_signed_address_gets_in(admission):
    ours, other = (rsa.generate_private_key(65537, 2048) for _ in range(2))
    public = jwt.algorithms.RSAAlgorithm.to_jwk(ours.public_key(), as_dict=True)
    keys = Path("keys.json")
    keys.write_text(json.dumps({"keys": [public | {"kid": "k1", "alg": "RS256"}]}))

    def signed(key=ours, kid="k1", algorithm="RS256", **changes):
        claims = {"exp": time.time() + 600, "aud": "127.0.0.1", "prolific": IDS} | changes
        return {"prolific_token": jwt.encode({k: v for k, v in claims.items() if v}, key, algorithm, {"kid": kid})}

    async with study_site(admission, keys) as site:
        for query, words in [
            ({}, "not signed"),
            ({"prolific_token": "a.b.c"}, "not signed"),
            (signed(other), "not signed"),
            (signed(kid="k2"), "not signed"),
            (signed(None, algorithm="none"), "not signed"),
            (signed(aud="elsewhere.example"), "not signed"),
            (signed(exp=None), "not signed"),
            (signed(prolific=None), "not signed"),
            (signed() | {"PROLIFIC_PID": "made-up"}, "not signed"),
            (signed(exp=time.time() - 600), "expired"),
        ]:
            assert words in (await site.visit(site.url.with_query(IDS | query))).page.text
        assert admission.participants() == []
        assert (await site.visit(site.url.with_query(IDS | signed()))).page.title == "Consent"


async def test_erasing_someone_under_a_running_server_leaves_no_id_and_no_way_in(admission, cli, tmp_path):
    async with study_site(admission) as site:
        visitor = await site.visit(site.url.with_query(IDS))
        await visitor.reach("vote")
        assert (await asyncio.to_thread(cli, "study", "erase", "recruit-77"))[0] == 0
        assert "erased" in (await visitor.step()).text
        assert not any(b"recruit-77" in path.read_bytes() for path in tmp_path.glob("squid.db*") if path.is_file())


@pytest.mark.parametrize(
    ("user_agent", "device"),
    [
        ("Mozilla/5.0 (Linux; Android 10; K) Chrome/130.0 Mobile Safari/537.36", "phone"),
        ("Mozilla/5.0 (Linux; Android 10; K) Chrome/130.0 Safari/537.36", "tablet"),
        ("Mozilla/5.0 (iPad; CPU OS 17_0 like Mac OS X) Mobile/15E148", "tablet"),
        ("Mozilla/5.0 (X11; Linux x86_64; rv:130.0) Gecko/20100101 Firefox/130.0", "computer"),
    ],
)
def test_the_kind_of_device(user_agent, device):
    assert device_of(user_agent) == device
