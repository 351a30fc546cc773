from squid_tui.plugins import check_game


def test_it_conforms():
    assert check_game("commons", hidden={"seasons": ("5", "50")})
