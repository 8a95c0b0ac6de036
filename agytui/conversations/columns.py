"""Pieces of SQL for agy's tables, in which any column can be null or of another type."""

from agytui.conversations.model import IN_FLIGHT

HEAD = "idx, CAST(ifnull(step_type, 0) AS INT), CAST(ifnull(status, 0) AS INT)"
PAYLOAD, METADATA, DATA = (f"CAST(ifnull({name}, '') AS BLOB)" for name in ("step_payload", "metadata", "data"))
UNFINISHED = f"status IN ({', '.join(f'{status:d}' for status in IN_FLIGHT)})"
