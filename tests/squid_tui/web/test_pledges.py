import re
from urllib.error import HTTPError
from urllib.parse import urlencode
from urllib.request import Request, urlopen

import pytest

from tests.support.browser import NO_SCRIPTS, PHONE, accessibility_violations, scrolls_sideways
from tests.support.playing import rows
from tests.support.web import person_plan, served_session

BURGUNDY = {"pledge.1": "keep_out:BUR", "pledge.1.to": "GERMANY", "pledge.1.until": "F1901M"}


def plan_for(*chairs, **options):
    settings = {"years": 1, "rounds": 1, "probe": "off", "press": "together", "pledges": "public"} | options
    return person_plan("welfare-diplomacy", *chairs or ["FRANCE"], company="bot:guardian", **settings)


def visit(url, chair="FRANCE", **form):
    """The chair's page, after posting the form if there is one."""
    if form:
        form["_page"] = re.search(r'name="_page" value="([^"]+)"', visit(url, chair))[1]
    headers = {"Cookie": f"chair={chair}", "Origin": url.rstrip("/")}
    try:
        return urlopen(Request(url, urlencode(form).encode() if form else None, headers)).read().decode()
    except HTTPError as error:
        assert error.code == 422
        return error.read().decode()


@pytest.mark.browser
@pytest.mark.parametrize("device", [PHONE, NO_SCRIPTS], ids=["phone", "no scripts"])
def test_a_person_pledges_breaks_it_and_sees_the_table_answer(store, new_page, device):
    with served_session(store, plan_for()) as url:
        page = new_page(**device)
        page.goto(url)
        assert page.locator(".pledge-slot select:visible").count() == 1
        for name, value in (BURGUNDY | {"orders.PAR": "A PAR - BUR"}).items():
            page.select_option(f'[name="{name}"]', value)
        assert page.locator(".pledge-slot:visible").count() == 2
        if device is PHONE:
            assert accessibility_violations(page) == [] and not scrolls_sideways(page)
        page.press("#send", "Enter")
        breach = page.inner_text(".news .breach")
        assert "I will keep out of BUR through Fall 1901." in breach and "A PAR - BUR" in breach
        with page.expect_navigation():
            page.press("#send", "Enter")
        assert "you broke your pledge" in page.text_content("[data-field=messages]")


def test_bad_pledges_come_back_with_their_reason_and_nothing_is_sent(store):
    with served_session(store, plan_for(pledges="binding")) as url:
        for form, reason in (
            ({"pledge.1.to": ""}, "Choose to whom"),
            ({"pledge.1.more": "Narnia"}, "neither a province"),
            ({"pledge.1": "to:me"}, "A pledge is an object"),
            ({"pledge.2": "order:A PAR - BUR", "pledge.2.to": "GLOBAL"}, "It contradicts your pledge"),
            ({"orders.PAR": "A PAR - BUR"}, "It would break your pledge"),
        ):
            page = visit(url, **BURGUNDY | form)
            assert reason in page and '<option value="F1901M" selected>' in page
        more = {"pledge.1.more": "North Sea, pic gas", "pledge.4": "units_at_most:1", "pledge.4.to": "GLOBAL"}
        visit(url, **BURGUNDY | more)
    assert [row["terms"] for row in rows(store, "pledges") if row["seat"] == "human"] == [
        "keep out of BUR GAS NTH PIC through F1901M",
        "have at most 1 unit after W1901A",
    ]


def test_only_its_recipient_sees_a_private_pledge_and_may_release_it(store):
    chairs = ("FRANCE", "GERMANY", "ITALY")
    with served_session(store, plan_for(*chairs, pledges="cheap")) as url:
        for chair in chairs:
            visit(url, chair, **BURGUNDY if chair == "FRANCE" else {"reasoning": ""})
        pages = {chair: visit(url, chair) for chair in chairs}
        assert [chair for chair in chairs if "keep out of BUR" in pages[chair]] == ["FRANCE", "GERMANY"]
        assert [chair for chair in chairs if 'name="release"' in pages[chair]] == ["GERMANY"]
        for chair in chairs:
            visit(url, chair, release="FG1")
    assert [row["verdict"] for row in rows(store, "pledges") if row["seat"] == "human"] == ["released"]
