"""`agy acp`: the methods that a client can call."""

import asyncio
from contextlib import suppress
from pathlib import Path

from agytui.conversations.database import Unreadable
from agytui.conversations.reader import Reader
from agytui.demo.standin import acp_shapes as shapes
from agytui.demo.standin.acp_session import AcpSession
from agytui.demo.standin.catalog import MODES, find_model
from agytui.demo.standin.launch import Json, Launch
from agytui.demo.standin.rpc import AUTH_REQUIRED, BAD_PARAMS, INTERNAL, Method, Peer, RpcError
from agytui.demo.standin.signin import Identity, authenticate, sign_out
from agytui.demo.standin.stdio import interrupted
from agytui.formats import rfc3339


def serve(launch: Launch) -> None:
    asyncio.run(_Server(launch).serve())


class _Server:
    def __init__(self, launch: Launch) -> None:
        self._launch = launch
        self._peer = Peer()
        self._sessions: dict[str, AcpSession] = {}
        self._forms = False

    async def serve(self) -> None:
        methods: dict[str, Method] = {
            "initialize": self._initialize,
            "authenticate": self._authenticate,
            "logout": self._logout,
            "session/new": self._open,
            "session/load": self._load,
            "session/resume": self._resume,
            "session/list": self._list,
            "session/set_config_option": self._set_config_option,
            "session/set_mode": self._set_mode,
            "session/set_model": self._set_model,
            "session/prompt": self._prompt,
            "session/cancel": self._cancel,
            "session/close": self._close,
        }
        await interrupted(self._peer.serve(methods))
        await self._close_all()
        await self._peer.finish()
        await self._close_all()  # those that were still opening

    async def _close_all(self) -> None:
        while self._sessions:
            await self._sessions.popitem()[1].close()

    def _identity(self) -> Identity:
        if not (identity := authenticate(self._launch)):
            raise RpcError(AUTH_REQUIRED, "Authentication required")
        return identity

    def _tier(self, identity: Identity) -> Json:
        return shapes.tier(self._launch.control.plan) if identity.metered else {}

    def _front(self, params: Json) -> AcpSession:
        if params["sessionId"] not in self._sessions:
            raise RpcError(BAD_PARAMS, f"Session not found: {params['sessionId']}")
        return self._sessions[params["sessionId"]]

    async def _initialize(self, params: Json) -> Json:
        match params:
            case {"clientCapabilities": {"elicitation": {"form": dict() | True}}}:
                self._forms = True
        return shapes.greeting(self._launch.version)

    async def _authenticate(self, params: Json) -> Json:
        return self._tier(self._identity())

    async def _logout(self, params: Json) -> Json:
        sign_out(self._launch)
        return {}

    async def _open(self, params: Json, resume: str = "", replay: bool = False) -> Json:
        cwd, identity = Path(params["cwd"]).absolute(), self._identity()
        if resume in self._sessions:
            await self._close(params)
        front = AcpSession(self._launch, identity, self._peer, cwd, resume, self._forms)
        session = front.session
        try:
            history = await session.open()
        except BaseException:
            await session.close()
            raise
        self._sessions[session.id] = front
        front.replay(history if replay else [])
        choices = shapes.choices(self._launch.control, session.model, session.mode)
        return {"sessionId": session.id, **choices, **self._tier(identity)}

    async def _load(self, params: Json) -> Json:
        if not self._launch.knows(name := params["sessionId"]):
            raise RpcError(BAD_PARAMS, f"Session not found: {name}")
        return await self._open(params, name, replay=True)

    async def _resume(self, params: Json) -> Json:
        if not self._launch.knows(name := params["sessionId"]):
            raise RpcError(INTERNAL, f"Failed to read session {name}; retry, or load it with session/load")
        return await self._open(params, name)

    async def _list(self, params: Json) -> Json:
        found = []
        for path in (self._launch.folder / "conversations").glob("*.db"):
            with suppress(Unreadable):
                found.append(Reader(str(path), outline=True).read())
        found.sort(key=lambda each: -each.modified)
        rows = [
            {"sessionId": c.id, "cwd": c.workspace, "title": c.title, "updatedAt": rfc3339(c.modified)} for c in found
        ]
        return {"sessions": rows}

    async def _set_config_option(self, params: Json) -> Json:
        front, option, value = self._front(params), params["configId"], params["value"]
        if option == "model":
            return self._choose_model(front, value)
        if option == "thought_level":
            return self._choose_model(front, front.session.model.base, value)
        if option == "mode":
            return self._choose_mode(front, value)
        raise RpcError(BAD_PARAMS, f"Unknown config option: {option}")

    async def _set_model(self, params: Json) -> Json:
        self._choose_model(self._front(params), params["modelId"])
        return {}

    async def _set_mode(self, params: Json) -> Json:
        self._choose_mode(self._front(params), params["modeId"])
        return {}

    def _choose_model(self, front: AcpSession, name: str, effort: str = "") -> Json:
        if not (model := find_model(self._launch.control, name, effort)):
            raise RpcError(BAD_PARAMS, f"Unknown model ID: {name}-{effort}".removesuffix("-"))
        front.session.model = model
        return self._options_changed(front)

    def _choose_mode(self, front: AcpSession, mode: str) -> Json:
        if mode not in MODES:
            raise RpcError(BAD_PARAMS, f"Unknown mode ID: {mode}")
        front.session.mode = mode
        front.send("current_mode_update", currentModeId=mode)
        return self._options_changed(front)

    def _options_changed(self, front: AcpSession) -> Json:
        options = shapes.config_options(self._launch.control, front.session.model, front.session.mode)
        front.send("config_option_update", configOptions=options)
        return {"configOptions": options}

    async def _prompt(self, params: Json) -> Json:
        return await self._front(params).prompt(params["prompt"])

    async def _cancel(self, params: Json) -> Json:
        await self._front(params).session.cancel()
        return {}

    async def _close(self, params: Json) -> Json:
        await self._sessions.pop(self._front(params).session.id).close()
        return {}
