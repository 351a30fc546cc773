"""A model on one's own OpenAI-compatible server, over plain HTTP."""

import aiohttp
import msgspec

from engine.models.client import CONNECT_SECONDS, CallFailure, OnText, Reply, Request
from engine.models.prices import Price
from engine.models.responses import add_openai, read_response


class LocalClient:
    list_price: Price | None = None
    needs_cache_marks = False

    def __init__(self, api_base: str, api_key: str | None) -> None:
        self._url = f"{api_base}/chat/completions"
        # The caller limits concurrency; a queue in the pool would be counted as the model's time.
        self._http = aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(limit=0),
            headers={"Content-Type": "application/json"} | ({"Authorization": f"Bearer {api_key}"} if api_key else {}),
            timeout=aiohttp.ClientTimeout(sock_connect=CONNECT_SECONDS),
        )

    async def close(self) -> None:
        await self._http.close()

    async def complete(self, request: Request, on_text: OnText | None) -> Reply:
        body = {"model": request.model, "messages": request.messages, **request.params}
        if on_text:
            body |= {"stream": True, "stream_options": {"include_usage": True}}
        try:
            # A redirect would lead to a host that the user did not name.
            async with self._http.post(self._url, data=msgspec.json.encode(body), allow_redirects=False) as response:
                chunks = response.content.iter_any()
                return await read_response(response.status, response.headers, chunks, add_openai, on_text)
        except (aiohttp.ClientError, aiohttp.http.HttpProcessingError) as error:
            raise CallFailure(str(error) or type(error).__name__) from error
