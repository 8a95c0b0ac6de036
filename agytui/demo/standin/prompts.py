"""A prompt's content blocks, as the engine takes them."""

import base64
from collections.abc import Sequence

from google.antigravity import types

from agytui.demo.standin.launch import Json


def text_blocks(text: str) -> list[Json]:
    return [{"type": "text", "text": text}]


def is_compact(blocks: Sequence[Json]) -> bool:
    return len(blocks) == 1 and str(blocks[0].get("text")).strip() == "/compact"


def content(blocks: Sequence[Json]) -> list[str | types.Image]:
    """Raises ValueError, KeyError or TypeError for a prompt that is empty or malformed."""
    parts = [_part(block) for block in blocks]
    if not any(not isinstance(part, str) or part.strip() for part in parts):
        raise ValueError("empty prompt")
    return parts


def _part(block: Json) -> str | types.Image:
    match block:
        case {"type": "text", "text": str(text)} | {"type": "resource", "resource": {"text": str(text)}}:
            return text
        case {"type": "resource_link", "uri": str(uri)}:
            return uri
        case {"type": "image"}:
            return types.Image(data=base64.b64decode(block["data"], validate=True), mime_type=block["mimeType"])
    raise ValueError("unsupported content block")
