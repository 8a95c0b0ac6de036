"""The keys of History and Insight. They stand apart so that `[keys]` is checked without loading a screen."""

from textual.binding import Binding

PAGE = [Binding("escape,q", "close", "Go back", id="back")]

TABLE = [
    Binding("up,k", "move(-1)", "Previous row", id="row_up"),
    Binding("down,j", "move(1)", "Next row", id="row_down"),
    Binding("pageup,ctrl+u", "page(-1)", "Page up", id="rows_page_up"),
    Binding("pagedown,ctrl+d", "page(1)", "Page down", id="rows_page_down"),
    Binding("home,g", "end(0)", "First row", id="row_first"),
    Binding("end,G", "end(1)", "Last row", id="row_last"),
]

SEARCH_BOX = [
    Binding("up", "screen.move(-1)"),
    Binding("down", "screen.move(1)"),
    Binding("pageup", "screen.page(-1)"),
    Binding("pagedown", "screen.page(1)"),
    Binding("enter", "screen.open", "Open the conversation", id="search_open"),
    Binding("tab", "screen.leave_search", "To the list, where letters are keys", id="search_leave"),
]

HISTORY = [
    Binding("enter,l,right", "open", "Open it in the live-turn view, at the match", id="history_open"),
    Binding("slash,i", "search", "Search the titles and the full text", id="history_search"),
    Binding("n", "match(1)", "Next match in this conversation", id="history_next_match"),
    Binding("N", "match(-1)", "Previous match", id="history_previous_match"),
    Binding("s", "sort", "Sort by the next column", id="history_sort"),
    Binding("S", "reverse", "Reverse the order", id="history_reverse"),
    Binding("f", "filter", "Filter by state, account, model or workspace", id="history_filter"),
    Binding("c", "clear", "Clear the search and the filters", id="history_clear"),
    Binding("d", "on_chosen('history.dropped')", "What each summary dropped", id="history_dropped"),
    Binding("r", "on_chosen('history.resume')", "Resume it", id="history_resume"),
    Binding("h", "on_chosen('history.hand_off')", "Hand it off to a fresh conversation", id="history_handoff"),
    Binding("e", "on_chosen('history.export')", "Export it as Markdown", id="history_export"),
    Binding("y", "copy", "Copy its id", id="history_copy"),
]

DROPPED = [
    Binding("enter", "open", "Open the conversation at this compaction", id="dropped_open"),
    Binding("space,J", "read(1)", "Scroll the lists down", id="dropped_down"),
    Binding("K", "read(-1)", "Scroll the lists up", id="dropped_up"),
    Binding("y", "copy", "Copy what was dropped, to remind the agent", id="dropped_copy"),
]

INSIGHT = [
    Binding("1", "view(0)", "Tokens by day, model, project and account", id="insight_tokens"),
    Binding("2", "view(1)", "Quota over time", id="insight_quota"),
    Binding("3", "view(2)", "Turns, most expensive first", id="insight_turns"),
    Binding("4", "view(3)", "Waste: what could have been saved", id="insight_waste"),
    Binding("tab,right,l", "next_view(1)", "Next view", id="insight_next"),
    Binding("shift+tab,left,h", "next_view(-1)", "Previous view", id="insight_previous"),
    Binding("left_square_bracket", "next_span(-1)", "A shorter period: yesterday, today", id="insight_shorter"),
    Binding("right_square_bracket", "next_span(1)", "A longer period", id="insight_longer"),
    Binding("c", "cache", "Plot with or without cache reads", id="insight_cache"),
]

TOKENS = [
    Binding("b,down,j", "split(1)", "Split the bars by kind, model, project or account", id="tokens_split"),
    Binding("B,up,k", "split(-1)", "The split before", id="tokens_split_back"),
]

TURNS = [
    Binding("enter", "open", "Open the conversation at this turn", id="turns_open"),
    Binding("s", "sort", "Sort by the next part of the cost, or by time", id="turns_sort"),
]

WASTE = [
    Binding("enter", "open", "Open the conversation at the dearest case", id="waste_open"),
    Binding("i", "ignore", "Offer .antigravityignore lines for the folders", id="waste_ignore"),
]
