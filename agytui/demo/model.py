"""The Gemini API on loopback, answered from a script."""

import json
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress

from aiohttp import web

from agytui.conversations.compactions import CHARS_PER_TOKEN
from agytui.conversations.model import Usage
from agytui.demo.answers import Answer, Refusal, Request, Script

_CACHE_BLOCK = 1024


class ScriptedModel:
    """Bills each request by its length, with a prefix cache, and tells `on_usage` what it reported."""

    def __init__(self, name: str, script: Script, on_usage: Callable[[Usage], None]) -> None:
        self.name = name
        self._script = script
        self._on_usage = on_usage
        self._last_prompt = 0

    @asynccontextmanager
    async def serve(self) -> AsyncIterator[str]:
        """Listen on a free port, and give the base URL."""
        app = web.Application(client_max_size=2**28)
        app.router.add_post("/{method:.*}", self._respond)
        runner = web.AppRunner(app, access_log=None, handler_cancellation=True, shutdown_timeout=0.1)
        await runner.setup()
        try:
            await web.TCPSite(runner, "127.0.0.1", 0).start()
            yield f"http://127.0.0.1:{runner.addresses[0][1]}"
        finally:
            await runner.cleanup()

    async def _respond(self, request: web.Request) -> web.StreamResponse:
        raw = await request.text()
        body = json.loads(raw)
        answer = await self._script(Request(body, "continuation summary" in json.dumps(body["contents"][-1]).lower()))
        if isinstance(answer, Refusal):
            error = {"code": answer.code, "status": answer.status, "message": answer.message}
            return web.json_response({"error": error}, status=answer.code)

        response = web.StreamResponse(headers={"Content-Type": "text/event-stream"})
        with suppress(ConnectionError):  # the turn was cancelled
            await response.prepare(request)
            written = 0
            async for part in _parts(answer):
                written += len(json.dumps(part))
                await self._send(response, {"candidates": [{"content": {"role": "model", "parts": [part]}}]})
            usage = self._bill(len(raw) // CHARS_PER_TOKEN, written // CHARS_PER_TOKEN, answer)
            reported = {
                "promptTokenCount": usage.prompt,
                "cachedContentTokenCount": usage.cache_read,
                "candidatesTokenCount": usage.output - usage.thinking,
                "thoughtsTokenCount": usage.thinking,
            }
            last = {"content": {"role": "model", "parts": [{"text": ""}]}, "finishReason": "STOP"}
            await self._send(response, {"candidates": [last], "usageMetadata": reported})
            self._on_usage(usage)
        return response

    async def _send(self, response: web.StreamResponse, chunk: dict[str, object]) -> None:
        await response.write(f"data: {json.dumps({**chunk, 'modelVersion': self.name})}\n\n".encode())

    def _bill(self, prompt: int, response: int, answer: Answer) -> Usage:
        warm = not answer.cache_miss and self._last_prompt <= prompt
        cached = self._last_prompt - self._last_prompt % _CACHE_BLOCK if warm else 0
        self._last_prompt = prompt
        return Usage(prompt - cached, cached, response + answer.thinking_tokens, answer.thinking_tokens)


async def _parts(answer: Answer) -> AsyncIterator[dict[str, object]]:
    if answer.thought:
        yield {"text": answer.thought, "thought": True}
    if not isinstance(answer.text, str):
        async for piece in answer.text:
            yield {"text": piece}
    elif answer.text:
        yield {"text": answer.text}
    if answer.tool:
        yield {"functionCall": {"name": answer.tool[0], "args": answer.tool[1]}}
