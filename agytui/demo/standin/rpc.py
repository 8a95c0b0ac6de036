"""JSON-RPC 2.0 on stdin and stdout, one object a line."""

import asyncio
import json
from collections.abc import Awaitable, Callable, Mapping
from itertools import count

from agytui.demo.standin.launch import Json, emit
from agytui.demo.standin.stdio import Stdin

AUTH_REQUIRED, NO_METHOD, BAD_PARAMS, INTERNAL = -32000, -32601, -32602, -32603

Method = Callable[[Json], Awaitable[Json]]


class RpcError(Exception):
    def __init__(self, code: int, message: str) -> None:
        super().__init__(message)
        self.code = code


class Peer:
    def __init__(self) -> None:
        self._numbers = count(1)
        self._waiting: dict[str, asyncio.Future[Json]] = {}
        self._tasks: set[asyncio.Task[None]] = set()

    def notify(self, method: str, params: Json) -> None:
        emit({"jsonrpc": "2.0", "method": method, "params": params})

    async def request(self, method: str, params: Json) -> Json:
        """The client's result; empty if it answers with an error."""
        name = f"jetski-acp-front:{next(self._numbers)}"
        self._waiting[name] = asyncio.get_running_loop().create_future()
        emit({"jsonrpc": "2.0", "id": name, "method": method, "params": params})
        try:
            return await self._waiting[name]
        finally:
            del self._waiting[name]

    async def serve(self, methods: Mapping[str, Method]) -> None:
        """Until stdin closes. A malformed line gets no reply."""
        async for line in Stdin():
            try:
                message = json.loads(line)
            except ValueError:
                continue
            match message:
                case {"method": str()}:
                    task = asyncio.create_task(_answer(methods, message))
                    self._tasks.add(task)
                    task.add_done_callback(self._tasks.discard)
                case {"id": str(name)} if name in self._waiting and not self._waiting[name].done():
                    result = message.get("result")
                    self._waiting[name].set_result(result if isinstance(result, dict) else {})
            await asyncio.sleep(0)  # each request, and a turn that it begins, starts before the next request

    async def finish(self) -> None:
        """Wait for the requests that are still being answered."""
        await asyncio.gather(*self._tasks)


async def _answer(methods: Mapping[str, Method], message: Json) -> None:
    reply: Json
    try:
        if message["method"] not in methods:
            raise RpcError(NO_METHOD, f"Method not found: {message['method']}")
        params = message.get("params")
        reply = {"result": await methods[message["method"]](params if isinstance(params, dict) else {})}
    except RpcError as error:
        reply = {"error": {"code": error.code, "message": str(error)}}
    except (KeyError, TypeError, ValueError) as error:
        text = "Missing params" if isinstance(error, KeyError) else f"Invalid params: {error}"
        reply = {"error": {"code": BAD_PARAMS, "message": text}}
    except Exception as error:
        reply = {"error": {"code": INTERNAL, "message": str(error)}}
    if "id" in message:
        emit({"jsonrpc": "2.0", **reply, "id": message["id"]})
