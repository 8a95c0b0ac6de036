"""The turn that a prompt gets when there is no script."""

import shlex
import sys
from itertools import chain, count
from pathlib import Path

from agytui.demo.standin.control import Line

CLOSING = Line(text="That is done.")

_PRICES = "PRICES = {"
_GOODS = ("honey", "kettle", "teapot", "biscuits", "strainer", "coaster")
_ELSEWHERE = """\
This is the **stand-in** for `agy`, so no real model has read your message.

- The engine and the conversation file are real.
- The answers come from a script, and this folder has been left as it was.
"""
_REPORT = """\
## Added `{item}` to the price list

`cart.py` now sells it for **{cents} cents**:

```python
total({{"{item}": 2}})  # {double}
```

- `total()` needed no change, because it looks prices up by name.
- I ran the unit tests afterwards. None of them covers the new item yet.
"""


def improvise(workspace: Path) -> list[Line]:
    """In the demo shop, add one more item to the price list. Anywhere else, only talk."""
    cart = workspace / "cart.py"
    source = cart.read_text(encoding="utf-8", errors="replace") if cart.is_file() else ""
    if source.count(_PRICES) != 1:
        return [Line(thought="This is not the demo shop, so I will only answer.", text=_ELSEWHERE)]
    item = next(name for name in chain(_GOODS, (f"gift-{n}" for n in count(1))) if f'"{name}"' not in source)
    cents = 130 * len(item)
    return [
        Line(thought="I should see how prices are kept before I change anything.", read=cart.name),
        Line(
            thought="Prices are one table in cents, so a new item is one new entry.",
            text=f"I'll add `{item}` to the price list.",
            edit=cart.name,
            old=_PRICES,
            new=f'{_PRICES}"{item}": {cents}, ',
        ),
        Line(text="Now the tests.", run=f"{shlex.quote(sys.executable)} -B -m unittest test_cart"),
        Line(text=_REPORT.format(item=item, cents=cents, double=2 * cents)),
    ]
