"""Runs a Textual program unchanged, and logs its stalls and the processes that it starts: observed.py LOG PROGRAM ...

A stall is how late a heartbeat of 5 ms wakes.
"""

import asyncio
import json
import os
import runpy
import sys
import time

from textual.app import App

BEAT = 0.005
log = os.open(sys.argv[1], os.O_WRONLY | os.O_CREAT | os.O_APPEND)
run_async = App.run_async


def note(*entry):
    os.write(log, json.dumps(entry, default=str).encode() + b"\n")


async def beat():
    while True:
        due = time.monotonic() + BEAT
        await asyncio.sleep(BEAT)
        note("stall", due, time.monotonic() - due)


async def run_with_heartbeat(app, **options):
    heartbeat = asyncio.create_task(beat())
    try:
        return await run_async(app, **options)
    finally:
        heartbeat.cancel()


def audit(event, arguments):
    if event in ("subprocess.Popen", "os.fork", "os.system"):
        note("process", time.monotonic(), arguments[1:2])


App.run_async = run_with_heartbeat
sys.addaudithook(audit)
sys.argv = sys.argv[2:]
runpy.run_path(sys.argv[0], run_name="__main__")
