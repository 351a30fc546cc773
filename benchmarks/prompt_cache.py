"""How much of Diplomacy's prompts is read from the cache, at a scripted server that follows Anthropic's rules."""

import asyncio
import os
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.diplomacy import GAME, talker
from engine.store.store import Store
from tests.support.anthropic_cache import AnthropicCache
from tests.support.playing import make_plan, played
from tests.support.server import Says, ScriptedServer


async def measure(store: Store, memory: str, target: float) -> None:
    cache = AnthropicCache()
    with ScriptedServer(lambda request: Says(talker(request), usage=cache.usage(request.body))) as server:
        url = server.url.removesuffix("/v1")
        await played(store, make_plan("anthropic/script", game=GAME, api_base=url, memory=memory))
    print(
        f"memory={memory}: {cache.read / cache.tokens:.1%} of {cache.tokens:,} prompt tokens read from the cache "
        f"(target: {target:.0%}), {cache.written / cache.tokens:.1%} written; net cost {cache.net_cost:.0%} of uncached"
    )


async def main(db: Path) -> None:
    with Store(db) as store:
        await measure(store, "summaries", 0.55)
        await measure(store, "full", 0.85)


if __name__ == "__main__":
    os.environ["ANTHROPIC_API_KEY"] = "none"
    with TemporaryDirectory() as folder:
        asyncio.run(main(Path(folder) / "squid.db"))
