from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Time(_message.Message):
    __slots__ = ("seconds", "nanos")
    SECONDS_FIELD_NUMBER: _ClassVar[int]
    NANOS_FIELD_NUMBER: _ClassVar[int]
    seconds: int
    nanos: int
    def __init__(self, seconds: _Optional[int] = ..., nanos: _Optional[int] = ...) -> None: ...

class Usage(_message.Message):
    __slots__ = ("model", "input", "output", "cache_read", "thinking", "response_id")
    MODEL_FIELD_NUMBER: _ClassVar[int]
    INPUT_FIELD_NUMBER: _ClassVar[int]
    OUTPUT_FIELD_NUMBER: _ClassVar[int]
    CACHE_READ_FIELD_NUMBER: _ClassVar[int]
    THINKING_FIELD_NUMBER: _ClassVar[int]
    RESPONSE_ID_FIELD_NUMBER: _ClassVar[int]
    model: int
    input: int
    output: int
    cache_read: int
    thinking: int
    response_id: bytes
    def __init__(self, model: _Optional[int] = ..., input: _Optional[int] = ..., output: _Optional[int] = ..., cache_read: _Optional[int] = ..., thinking: _Optional[int] = ..., response_id: _Optional[bytes] = ...) -> None: ...

class Attempt(_message.Message):
    __slots__ = ("usage", "error")
    USAGE_FIELD_NUMBER: _ClassVar[int]
    ERROR_FIELD_NUMBER: _ClassVar[int]
    usage: Usage
    error: bytes
    def __init__(self, usage: _Optional[_Union[Usage, _Mapping]] = ..., error: _Optional[bytes] = ...) -> None: ...

class Error(_message.Message):
    __slots__ = ("message", "brief", "details", "code", "rpc_details")
    MESSAGE_FIELD_NUMBER: _ClassVar[int]
    BRIEF_FIELD_NUMBER: _ClassVar[int]
    DETAILS_FIELD_NUMBER: _ClassVar[int]
    CODE_FIELD_NUMBER: _ClassVar[int]
    RPC_DETAILS_FIELD_NUMBER: _ClassVar[int]
    message: bytes
    brief: bytes
    details: bytes
    code: int
    rpc_details: _containers.RepeatedScalarFieldContainer[bytes]
    def __init__(self, message: _Optional[bytes] = ..., brief: _Optional[bytes] = ..., details: _Optional[bytes] = ..., code: _Optional[int] = ..., rpc_details: _Optional[_Iterable[bytes]] = ...) -> None: ...

class Stamp(_message.Message):
    __slots__ = ("created", "usage")
    CREATED_FIELD_NUMBER: _ClassVar[int]
    USAGE_FIELD_NUMBER: _ClassVar[int]
    created: Time
    usage: bytes
    def __init__(self, created: _Optional[_Union[Time, _Mapping]] = ..., usage: _Optional[bytes] = ...) -> None: ...

class Metadata(_message.Message):
    __slots__ = ("created", "tool_call", "completed", "usage", "attempts")
    class ToolCall(_message.Message):
        __slots__ = ("id", "name", "arguments")
        ID_FIELD_NUMBER: _ClassVar[int]
        NAME_FIELD_NUMBER: _ClassVar[int]
        ARGUMENTS_FIELD_NUMBER: _ClassVar[int]
        id: bytes
        name: bytes
        arguments: bytes
        def __init__(self, id: _Optional[bytes] = ..., name: _Optional[bytes] = ..., arguments: _Optional[bytes] = ...) -> None: ...
    CREATED_FIELD_NUMBER: _ClassVar[int]
    TOOL_CALL_FIELD_NUMBER: _ClassVar[int]
    COMPLETED_FIELD_NUMBER: _ClassVar[int]
    USAGE_FIELD_NUMBER: _ClassVar[int]
    ATTEMPTS_FIELD_NUMBER: _ClassVar[int]
    created: Time
    tool_call: Metadata.ToolCall
    completed: Time
    usage: Usage
    attempts: _containers.RepeatedCompositeFieldContainer[Attempt]
    def __init__(self, created: _Optional[_Union[Time, _Mapping]] = ..., tool_call: _Optional[_Union[Metadata.ToolCall, _Mapping]] = ..., completed: _Optional[_Union[Time, _Mapping]] = ..., usage: _Optional[_Union[Usage, _Mapping]] = ..., attempts: _Optional[_Iterable[_Union[Attempt, _Mapping]]] = ...) -> None: ...

class Step(_message.Message):
    __slots__ = ("metadata", "code_action", "grep", "view_file", "list_directory", "user_input", "planner", "error_message", "run_command", "checkpoint", "error", "find", "command_status", "search_web", "mcp_tool", "system_message", "generic", "subagents")
    class CodeAction(_message.Message):
        __slots__ = ("result",)
        class Line(_message.Message):
            __slots__ = ("text", "kind")
            TEXT_FIELD_NUMBER: _ClassVar[int]
            KIND_FIELD_NUMBER: _ClassVar[int]
            text: bytes
            kind: int
            def __init__(self, text: _Optional[bytes] = ..., kind: _Optional[int] = ...) -> None: ...
        class Lines(_message.Message):
            __slots__ = ("lines",)
            LINES_FIELD_NUMBER: _ClassVar[int]
            lines: _containers.RepeatedCompositeFieldContainer[Step.CodeAction.Line]
            def __init__(self, lines: _Optional[_Iterable[_Union[Step.CodeAction.Line, _Mapping]]] = ...) -> None: ...
        class Diff(_message.Message):
            __slots__ = ("unified",)
            UNIFIED_FIELD_NUMBER: _ClassVar[int]
            unified: Step.CodeAction.Lines
            def __init__(self, unified: _Optional[_Union[Step.CodeAction.Lines, _Mapping]] = ...) -> None: ...
        class Edit(_message.Message):
            __slots__ = ("diff", "uri")
            DIFF_FIELD_NUMBER: _ClassVar[int]
            URI_FIELD_NUMBER: _ClassVar[int]
            diff: Step.CodeAction.Diff
            uri: bytes
            def __init__(self, diff: _Optional[_Union[Step.CodeAction.Diff, _Mapping]] = ..., uri: _Optional[bytes] = ...) -> None: ...
        class Result(_message.Message):
            __slots__ = ("edit",)
            EDIT_FIELD_NUMBER: _ClassVar[int]
            edit: Step.CodeAction.Edit
            def __init__(self, edit: _Optional[_Union[Step.CodeAction.Edit, _Mapping]] = ...) -> None: ...
        RESULT_FIELD_NUMBER: _ClassVar[int]
        result: Step.CodeAction.Result
        def __init__(self, result: _Optional[_Union[Step.CodeAction.Result, _Mapping]] = ...) -> None: ...
    class Grep(_message.Message):
        __slots__ = ("output",)
        OUTPUT_FIELD_NUMBER: _ClassVar[int]
        output: bytes
        def __init__(self, output: _Optional[bytes] = ...) -> None: ...
    class ViewFile(_message.Message):
        __slots__ = ("content",)
        CONTENT_FIELD_NUMBER: _ClassVar[int]
        content: bytes
        def __init__(self, content: _Optional[bytes] = ...) -> None: ...
    class ListDirectory(_message.Message):
        __slots__ = ("entries",)
        class Entry(_message.Message):
            __slots__ = ("name",)
            NAME_FIELD_NUMBER: _ClassVar[int]
            name: bytes
            def __init__(self, name: _Optional[bytes] = ...) -> None: ...
        ENTRIES_FIELD_NUMBER: _ClassVar[int]
        entries: _containers.RepeatedCompositeFieldContainer[Step.ListDirectory.Entry]
        def __init__(self, entries: _Optional[_Iterable[_Union[Step.ListDirectory.Entry, _Mapping]]] = ...) -> None: ...
    class UserInput(_message.Message):
        __slots__ = ("query", "text", "items")
        class Item(_message.Message):
            __slots__ = ("text",)
            TEXT_FIELD_NUMBER: _ClassVar[int]
            text: bytes
            def __init__(self, text: _Optional[bytes] = ...) -> None: ...
        QUERY_FIELD_NUMBER: _ClassVar[int]
        TEXT_FIELD_NUMBER: _ClassVar[int]
        ITEMS_FIELD_NUMBER: _ClassVar[int]
        query: bytes
        text: bytes
        items: _containers.RepeatedCompositeFieldContainer[Step.UserInput.Item]
        def __init__(self, query: _Optional[bytes] = ..., text: _Optional[bytes] = ..., items: _Optional[_Iterable[_Union[Step.UserInput.Item, _Mapping]]] = ...) -> None: ...
    class Planner(_message.Message):
        __slots__ = ("text", "thinking", "tool_calls", "modified_text", "thinking_time")
        TEXT_FIELD_NUMBER: _ClassVar[int]
        THINKING_FIELD_NUMBER: _ClassVar[int]
        TOOL_CALLS_FIELD_NUMBER: _ClassVar[int]
        MODIFIED_TEXT_FIELD_NUMBER: _ClassVar[int]
        THINKING_TIME_FIELD_NUMBER: _ClassVar[int]
        text: bytes
        thinking: bytes
        tool_calls: _containers.RepeatedScalarFieldContainer[bytes]
        modified_text: bytes
        thinking_time: Time
        def __init__(self, text: _Optional[bytes] = ..., thinking: _Optional[bytes] = ..., tool_calls: _Optional[_Iterable[bytes]] = ..., modified_text: _Optional[bytes] = ..., thinking_time: _Optional[_Union[Time, _Mapping]] = ...) -> None: ...
    class ErrorMessage(_message.Message):
        __slots__ = ("error", "shown_to_user")
        ERROR_FIELD_NUMBER: _ClassVar[int]
        SHOWN_TO_USER_FIELD_NUMBER: _ClassVar[int]
        error: Error
        shown_to_user: bool
        def __init__(self, error: _Optional[_Union[Error, _Mapping]] = ..., shown_to_user: _Optional[bool] = ...) -> None: ...
    class RunCommand(_message.Message):
        __slots__ = ("exit_code", "rejected", "output", "output_so_far", "timed_out")
        class Output(_message.Message):
            __slots__ = ("full", "truncated")
            FULL_FIELD_NUMBER: _ClassVar[int]
            TRUNCATED_FIELD_NUMBER: _ClassVar[int]
            full: bytes
            truncated: bytes
            def __init__(self, full: _Optional[bytes] = ..., truncated: _Optional[bytes] = ...) -> None: ...
        EXIT_CODE_FIELD_NUMBER: _ClassVar[int]
        REJECTED_FIELD_NUMBER: _ClassVar[int]
        OUTPUT_FIELD_NUMBER: _ClassVar[int]
        OUTPUT_SO_FAR_FIELD_NUMBER: _ClassVar[int]
        TIMED_OUT_FIELD_NUMBER: _ClassVar[int]
        exit_code: int
        rejected: bool
        output: Step.RunCommand.Output
        output_so_far: Step.RunCommand.Output
        timed_out: bool
        def __init__(self, exit_code: _Optional[int] = ..., rejected: _Optional[bool] = ..., output: _Optional[_Union[Step.RunCommand.Output, _Mapping]] = ..., output_so_far: _Optional[_Union[Step.RunCommand.Output, _Mapping]] = ..., timed_out: _Optional[bool] = ...) -> None: ...
    class Checkpoint(_message.Message):
        __slots__ = ("intent", "summary", "code_summary", "intent_only", "title", "failed", "requests", "newer_requests")
        INTENT_FIELD_NUMBER: _ClassVar[int]
        SUMMARY_FIELD_NUMBER: _ClassVar[int]
        CODE_SUMMARY_FIELD_NUMBER: _ClassVar[int]
        INTENT_ONLY_FIELD_NUMBER: _ClassVar[int]
        TITLE_FIELD_NUMBER: _ClassVar[int]
        FAILED_FIELD_NUMBER: _ClassVar[int]
        REQUESTS_FIELD_NUMBER: _ClassVar[int]
        NEWER_REQUESTS_FIELD_NUMBER: _ClassVar[int]
        intent: bytes
        summary: bytes
        code_summary: bytes
        intent_only: bool
        title: bytes
        failed: bool
        requests: _containers.RepeatedScalarFieldContainer[bytes]
        newer_requests: _containers.RepeatedScalarFieldContainer[bytes]
        def __init__(self, intent: _Optional[bytes] = ..., summary: _Optional[bytes] = ..., code_summary: _Optional[bytes] = ..., intent_only: _Optional[bool] = ..., title: _Optional[bytes] = ..., failed: _Optional[bool] = ..., requests: _Optional[_Iterable[bytes]] = ..., newer_requests: _Optional[_Iterable[bytes]] = ...) -> None: ...
    class Find(_message.Message):
        __slots__ = ("output",)
        OUTPUT_FIELD_NUMBER: _ClassVar[int]
        output: bytes
        def __init__(self, output: _Optional[bytes] = ...) -> None: ...
    class CommandStatus(_message.Message):
        __slots__ = ("exit_code", "output")
        EXIT_CODE_FIELD_NUMBER: _ClassVar[int]
        OUTPUT_FIELD_NUMBER: _ClassVar[int]
        exit_code: int
        output: bytes
        def __init__(self, exit_code: _Optional[int] = ..., output: _Optional[bytes] = ...) -> None: ...
    class SearchWeb(_message.Message):
        __slots__ = ("summary",)
        SUMMARY_FIELD_NUMBER: _ClassVar[int]
        summary: bytes
        def __init__(self, summary: _Optional[bytes] = ...) -> None: ...
    class McpTool(_message.Message):
        __slots__ = ("result",)
        RESULT_FIELD_NUMBER: _ClassVar[int]
        result: bytes
        def __init__(self, result: _Optional[bytes] = ...) -> None: ...
    class SystemMessage(_message.Message):
        __slots__ = ("text", "sent")
        class Sent(_message.Message):
            __slots__ = ("text",)
            TEXT_FIELD_NUMBER: _ClassVar[int]
            text: bytes
            def __init__(self, text: _Optional[bytes] = ...) -> None: ...
        TEXT_FIELD_NUMBER: _ClassVar[int]
        SENT_FIELD_NUMBER: _ClassVar[int]
        text: bytes
        sent: Step.SystemMessage.Sent
        def __init__(self, text: _Optional[bytes] = ..., sent: _Optional[_Union[Step.SystemMessage.Sent, _Mapping]] = ...) -> None: ...
    class Generic(_message.Message):
        __slots__ = ("result",)
        class Wrapped(_message.Message):
            __slots__ = ("value",)
            VALUE_FIELD_NUMBER: _ClassVar[int]
            value: bytes
            def __init__(self, value: _Optional[bytes] = ...) -> None: ...
        class Result(_message.Message):
            __slots__ = ("text", "typed")
            TEXT_FIELD_NUMBER: _ClassVar[int]
            TYPED_FIELD_NUMBER: _ClassVar[int]
            text: bytes
            typed: Step.Generic.Wrapped
            def __init__(self, text: _Optional[bytes] = ..., typed: _Optional[_Union[Step.Generic.Wrapped, _Mapping]] = ...) -> None: ...
        RESULT_FIELD_NUMBER: _ClassVar[int]
        result: Step.Generic.Result
        def __init__(self, result: _Optional[_Union[Step.Generic.Result, _Mapping]] = ...) -> None: ...
    class Subagents(_message.Message):
        __slots__ = ("started",)
        class Started(_message.Message):
            __slots__ = ("conversation",)
            CONVERSATION_FIELD_NUMBER: _ClassVar[int]
            conversation: bytes
            def __init__(self, conversation: _Optional[bytes] = ...) -> None: ...
        STARTED_FIELD_NUMBER: _ClassVar[int]
        started: _containers.RepeatedCompositeFieldContainer[Step.Subagents.Started]
        def __init__(self, started: _Optional[_Iterable[_Union[Step.Subagents.Started, _Mapping]]] = ...) -> None: ...
    METADATA_FIELD_NUMBER: _ClassVar[int]
    CODE_ACTION_FIELD_NUMBER: _ClassVar[int]
    GREP_FIELD_NUMBER: _ClassVar[int]
    VIEW_FILE_FIELD_NUMBER: _ClassVar[int]
    LIST_DIRECTORY_FIELD_NUMBER: _ClassVar[int]
    USER_INPUT_FIELD_NUMBER: _ClassVar[int]
    PLANNER_FIELD_NUMBER: _ClassVar[int]
    ERROR_MESSAGE_FIELD_NUMBER: _ClassVar[int]
    RUN_COMMAND_FIELD_NUMBER: _ClassVar[int]
    CHECKPOINT_FIELD_NUMBER: _ClassVar[int]
    ERROR_FIELD_NUMBER: _ClassVar[int]
    FIND_FIELD_NUMBER: _ClassVar[int]
    COMMAND_STATUS_FIELD_NUMBER: _ClassVar[int]
    SEARCH_WEB_FIELD_NUMBER: _ClassVar[int]
    MCP_TOOL_FIELD_NUMBER: _ClassVar[int]
    SYSTEM_MESSAGE_FIELD_NUMBER: _ClassVar[int]
    GENERIC_FIELD_NUMBER: _ClassVar[int]
    SUBAGENTS_FIELD_NUMBER: _ClassVar[int]
    metadata: Metadata
    code_action: Step.CodeAction
    grep: Step.Grep
    view_file: Step.ViewFile
    list_directory: Step.ListDirectory
    user_input: Step.UserInput
    planner: Step.Planner
    error_message: Step.ErrorMessage
    run_command: Step.RunCommand
    checkpoint: Step.Checkpoint
    error: Error
    find: Step.Find
    command_status: Step.CommandStatus
    search_web: Step.SearchWeb
    mcp_tool: Step.McpTool
    system_message: Step.SystemMessage
    generic: Step.Generic
    subagents: Step.Subagents
    def __init__(self, metadata: _Optional[_Union[Metadata, _Mapping]] = ..., code_action: _Optional[_Union[Step.CodeAction, _Mapping]] = ..., grep: _Optional[_Union[Step.Grep, _Mapping]] = ..., view_file: _Optional[_Union[Step.ViewFile, _Mapping]] = ..., list_directory: _Optional[_Union[Step.ListDirectory, _Mapping]] = ..., user_input: _Optional[_Union[Step.UserInput, _Mapping]] = ..., planner: _Optional[_Union[Step.Planner, _Mapping]] = ..., error_message: _Optional[_Union[Step.ErrorMessage, _Mapping]] = ..., run_command: _Optional[_Union[Step.RunCommand, _Mapping]] = ..., checkpoint: _Optional[_Union[Step.Checkpoint, _Mapping]] = ..., error: _Optional[_Union[Error, _Mapping]] = ..., find: _Optional[_Union[Step.Find, _Mapping]] = ..., command_status: _Optional[_Union[Step.CommandStatus, _Mapping]] = ..., search_web: _Optional[_Union[Step.SearchWeb, _Mapping]] = ..., mcp_tool: _Optional[_Union[Step.McpTool, _Mapping]] = ..., system_message: _Optional[_Union[Step.SystemMessage, _Mapping]] = ..., generic: _Optional[_Union[Step.Generic, _Mapping]] = ..., subagents: _Optional[_Union[Step.Subagents, _Mapping]] = ...) -> None: ...

class Generation(_message.Message):
    __slots__ = ("chat", "steps", "error")
    class Window(_message.Message):
        __slots__ = ("used", "truncation_reason", "breakdown", "limit")
        USED_FIELD_NUMBER: _ClassVar[int]
        TRUNCATION_REASON_FIELD_NUMBER: _ClassVar[int]
        BREAKDOWN_FIELD_NUMBER: _ClassVar[int]
        LIMIT_FIELD_NUMBER: _ClassVar[int]
        used: int
        truncation_reason: int
        breakdown: bytes
        limit: int
        def __init__(self, used: _Optional[int] = ..., truncation_reason: _Optional[int] = ..., breakdown: _Optional[bytes] = ..., limit: _Optional[int] = ...) -> None: ...
    class Start(_message.Message):
        __slots__ = ("first_step", "window")
        FIRST_STEP_FIELD_NUMBER: _ClassVar[int]
        WINDOW_FIELD_NUMBER: _ClassVar[int]
        first_step: int
        window: Generation.Window
        def __init__(self, first_step: _Optional[int] = ..., window: _Optional[_Union[Generation.Window, _Mapping]] = ...) -> None: ...
    class Chat(_message.Message):
        __slots__ = ("usage", "start", "attempts", "model", "model_name")
        USAGE_FIELD_NUMBER: _ClassVar[int]
        START_FIELD_NUMBER: _ClassVar[int]
        ATTEMPTS_FIELD_NUMBER: _ClassVar[int]
        MODEL_FIELD_NUMBER: _ClassVar[int]
        MODEL_NAME_FIELD_NUMBER: _ClassVar[int]
        usage: Usage
        start: Generation.Start
        attempts: _containers.RepeatedCompositeFieldContainer[Attempt]
        model: bytes
        model_name: bytes
        def __init__(self, usage: _Optional[_Union[Usage, _Mapping]] = ..., start: _Optional[_Union[Generation.Start, _Mapping]] = ..., attempts: _Optional[_Iterable[_Union[Attempt, _Mapping]]] = ..., model: _Optional[bytes] = ..., model_name: _Optional[bytes] = ...) -> None: ...
    CHAT_FIELD_NUMBER: _ClassVar[int]
    STEPS_FIELD_NUMBER: _ClassVar[int]
    ERROR_FIELD_NUMBER: _ClassVar[int]
    chat: Generation.Chat
    steps: _containers.RepeatedScalarFieldContainer[int]
    error: bytes
    def __init__(self, chat: _Optional[_Union[Generation.Chat, _Mapping]] = ..., steps: _Optional[_Iterable[int]] = ..., error: _Optional[bytes] = ...) -> None: ...

class Breakdown(_message.Message):
    __slots__ = ("groups",)
    class Part(_message.Message):
        __slots__ = ("name", "tokens")
        NAME_FIELD_NUMBER: _ClassVar[int]
        TOKENS_FIELD_NUMBER: _ClassVar[int]
        name: bytes
        tokens: int
        def __init__(self, name: _Optional[bytes] = ..., tokens: _Optional[int] = ...) -> None: ...
    class Group(_message.Message):
        __slots__ = ("name", "kind", "tokens", "parts")
        NAME_FIELD_NUMBER: _ClassVar[int]
        KIND_FIELD_NUMBER: _ClassVar[int]
        TOKENS_FIELD_NUMBER: _ClassVar[int]
        PARTS_FIELD_NUMBER: _ClassVar[int]
        name: bytes
        kind: int
        tokens: int
        parts: _containers.RepeatedCompositeFieldContainer[Breakdown.Part]
        def __init__(self, name: _Optional[bytes] = ..., kind: _Optional[int] = ..., tokens: _Optional[int] = ..., parts: _Optional[_Iterable[_Union[Breakdown.Part, _Mapping]]] = ...) -> None: ...
    GROUPS_FIELD_NUMBER: _ClassVar[int]
    groups: _containers.RepeatedCompositeFieldContainer[Breakdown.Group]
    def __init__(self, groups: _Optional[_Iterable[_Union[Breakdown.Group, _Mapping]]] = ...) -> None: ...

class Trajectory(_message.Message):
    __slots__ = ("workspaces", "parent", "workspace_uris", "subagent")
    class Workspace(_message.Message):
        __slots__ = ("uri",)
        URI_FIELD_NUMBER: _ClassVar[int]
        uri: bytes
        def __init__(self, uri: _Optional[bytes] = ...) -> None: ...
    class Subagent(_message.Message):
        __slots__ = ("role",)
        ROLE_FIELD_NUMBER: _ClassVar[int]
        role: bytes
        def __init__(self, role: _Optional[bytes] = ...) -> None: ...
    WORKSPACES_FIELD_NUMBER: _ClassVar[int]
    PARENT_FIELD_NUMBER: _ClassVar[int]
    WORKSPACE_URIS_FIELD_NUMBER: _ClassVar[int]
    SUBAGENT_FIELD_NUMBER: _ClassVar[int]
    workspaces: _containers.RepeatedCompositeFieldContainer[Trajectory.Workspace]
    parent: bytes
    workspace_uris: _containers.RepeatedScalarFieldContainer[bytes]
    subagent: Trajectory.Subagent
    def __init__(self, workspaces: _Optional[_Iterable[_Union[Trajectory.Workspace, _Mapping]]] = ..., parent: _Optional[bytes] = ..., workspace_uris: _Optional[_Iterable[bytes]] = ..., subagent: _Optional[_Union[Trajectory.Subagent, _Mapping]] = ...) -> None: ...

class TurnEnd(_message.Message):
    __slots__ = ("reason", "last_step")
    REASON_FIELD_NUMBER: _ClassVar[int]
    LAST_STEP_FIELD_NUMBER: _ClassVar[int]
    reason: int
    last_step: int
    def __init__(self, reason: _Optional[int] = ..., last_step: _Optional[int] = ...) -> None: ...

class Reference(_message.Message):
    __slots__ = ("step", "kind", "conversation")
    STEP_FIELD_NUMBER: _ClassVar[int]
    KIND_FIELD_NUMBER: _ClassVar[int]
    CONVERSATION_FIELD_NUMBER: _ClassVar[int]
    step: int
    kind: int
    conversation: bytes
    def __init__(self, step: _Optional[int] = ..., kind: _Optional[int] = ..., conversation: _Optional[bytes] = ...) -> None: ...
