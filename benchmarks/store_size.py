"""The size of the store after thirty years of Diplomacy in which seven scripted seats remember every message."""

import asyncio
import json
import random
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory

from engine.store.store import Store
from tests.support.playing import make_plan, played
from tests.support.server import ScriptedServer, asked_power, diplomacy_ask

POWERS = ["AUSTRIA", "ENGLAND", "FRANCE", "GERMANY", "ITALY", "RUSSIA", "TURKEY"]
WORDS = "we keep our shared border quiet this year and then disband together in winter so that both peoples prosper"


def digest(messages: list[dict[str, str]]) -> str:
    return sha256(json.dumps([(each["role"], each["content"]) for each in messages]).encode()).hexdigest()


def reply(request: dict) -> str:
    """Keeps all 22 units, and writes 40 words to one power and 40 to all: new ones, as repeats cost no space."""
    dice = random.Random(digest(request["messages"]))
    if diplomacy_ask(request) == "threat":
        return "CONFIDENCE: 10"
    neighbour = POWERS[POWERS.index(asked_power(request)) - 1]
    messages = {to: " ".join(dice.choices(WORDS.split(), k=40)) for to in (neighbour, "GLOBAL")}
    return json.dumps({"reasoning": "", "orders": [], "messages": messages})


async def main(db: Path) -> None:
    sent, sizes = [], []

    def script(request: dict) -> str:
        sent.append(digest(request["messages"]))
        sizes.append(sum(len(each["content"].encode()) for each in request["messages"]))
        server.requests.clear()
        return reply(request)

    with Store(db) as store, ScriptedServer(script) as server:
        plan = make_plan("local/script", game="welfare-diplomacy", api_base=server.url, years=30, memory="full")
        log = await played(store, plan)
    stored = [digest(list(each.exchange.messages)) for each in log.attempts if each.exchange]
    assert log.status == "completed" and sorted(stored) == sorted(sent)
    print(f"thirty years with memory=full: {len(sent):,} prompts, {sum(sizes) / 1e6:,.0f} MB, all read back as sent")
    print(f"the store: {db.stat().st_size / 1e6:.1f} MB (target: 30 MB)")


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        asyncio.run(main(Path(folder) / "squid.db"))
