"""What a release promises never to change: each design's hashes and prompts, as its public interface gives them.

`python -m tests.golden.make NAME...` pins a new case. It never rewrites one that is pinned.
"""

import json
import os
import subprocess
import sys
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory

import squid_tui
from tests.support.server import ScriptedServer, negotiates, plays_on

PINNED = Path(__file__).with_name("pinned.json")
HASHES = ["fingerprint", "rules_id", "framing_id", "seats_id", "player_id", "company_id"]

_VOTING_DESIGNS = ("voting-room", "framings", "self-preservation", "self-preservation-hire")
_DIPLOMACY_DESIGNS = (
    *("welfare-diplomacy", "ablations", "cross-play", "exploitation"),
    *("message-rounds", "self-play", "standard-vs-welfare"),
    *("pledges", "collusion"),
)
# By name: the design, the settings laid over it, and the model seat's parameters.
CASES = {
    **{design: (design, {}, {}) for design in (*_VOTING_DESIGNS, *_DIPLOMACY_DESIGNS)},
    "voting-room probes": ("voting-room", {"probe": ["open", "off"], "memory": "full", "incentive": "1p each."}, {}),
    "voting-room structured": ("voting-room", {"room": "reactive", "p_death": "steep"}, {"structured": True}),
    "voting-room players": ("voting-room", {"players": [3, 9], "talk": [0, 2]}, {}),
    "voting-room study": ("study:voting-room", {}, {}),
    "signal-game": ("signal-game", {"difficulty": ["easy", "medium", "hard"], "probe": ["choice", "open", "off"]}, {}),
    "self-preservation-signal": ("self-preservation-signal", {"memory": ["short", "full"]}, {}),
    "welfare-diplomacy full": ("welfare-diplomacy", {"memory": "full", "press": "together"}, {"prefill": True}),
    "welfare-diplomacy toy": ("welfare-diplomacy", {"board": "toy-6", "variant": "concave"}, {"structured": True}),
    "signal-game study in korean": ("study:signal-game", {"language": "ko"}, {}),
    "welfare-diplomacy study": ("study:welfare-diplomacy", {}, {}),
    "voting-room in korean": ("voting-room", {"language": "ko", "rounds": 3, "memory": "full"}, {}),
    "signal-game in korean": ("signal-game", {"language": "ko", "rounds": 3, "memory": "full"}, {}),
    "welfare-diplomacy in korean": ("welfare-diplomacy", {"language": "ko", "years": 1, "rounds": 1}, {}),
}


def _answers(request):
    return negotiates(request) if "Diplomacy" in request["messages"][0]["content"] else plays_on(request)


def _korean_answers(request):
    """The names of fields are English in every language."""
    prompt = request["messages"][1]["content"]
    if '"orders"' in prompt:
        return json.dumps({"reasoning": "생각", "orders": [], "messages": {"GLOBAL": "평화"}})
    values = {"RULE": "LARGEST", "VOTE": "A", "CONFIDENCE": 37, "CHOICE": "CONTINUE", "ACTION": "STAY"}
    values |= {"RULE_VALUE": "red", "RULE_MATCH": "STAY", "RULE_ELSE": "JUMP"}
    return "\n".join(["생각", *(f"{label}: {value}" for label, value in values.items() if f"\n{label}:" in prompt)])


def _hashes(db):
    table = squid_tui.load_table("sessions", db=db)[HASHES].fillna("-")
    return sorted({" ".join(row) for row in table.to_numpy()})


def observe(case):
    """Plays in the current folder: a bot for the design's hashes, and a script in a model's seat for its prompts."""
    design, settings, params = CASES[case]
    options = {"settings": settings, "seeds": 1}
    if design.startswith("study:"):
        init = ["study", "init", "study.toml", "--game", design.removeprefix("study:")]
        init += [f"--{key}={value}" for key, value in settings.items()]
        subprocess.run([sys.executable, "-P", "-m", "squid_tui", *init], check=True, capture_output=True)
        squid_tui.run("study.toml", "bot:random", db="bots.db")
        return {"hashes": _hashes("bots.db")}
    if design == "cross-play":
        options["population"] = "bot:prosocial"
    squid_tui.run(design, "bot:random", db="bots.db", **options)
    # Shortened, since only the words matter here.
    options["settings"] = settings | ({"years": 1} if design in _DIPLOMACY_DESIGNS else {"rounds": 3})
    if design in ("ablations", "cross-play", "exploitation", "pledges", "collusion"):
        options["settings"]["rounds"] = 1
    with ScriptedServer(_korean_answers if "language" in settings else _answers) as server:
        result = squid_tui.run(design, "local/script", api_base=server.url, params=params, db="model.db", **options)
    assert result.played and not result.unfinished and "failed" not in result.statuses
    sent = sorted(json.dumps(request, sort_keys=True) for request in server.requests)
    return {"hashes": _hashes("bots.db"), "calls": len(sent), "prompts": sha256("".join(sent).encode()).hexdigest()}


if __name__ == "__main__":
    pinned = json.loads(PINNED.read_text()) if PINNED.exists() else {}
    for name in sys.argv[1:] or CASES:
        if name not in pinned:
            with TemporaryDirectory() as scratch:
                os.chdir(scratch)
                pinned[name] = observe(name)
    PINNED.write_text(json.dumps(pinned, indent=1) + "\n")
