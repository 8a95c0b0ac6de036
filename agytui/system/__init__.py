"""All that differs between Linux, macOS and Windows. No other module asks which one it runs on."""

from agytui.system.processes import STOP_SIGNALS as STOP_SIGNALS
