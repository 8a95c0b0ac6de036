"""Scans a backlog on several cores.

A pool would queue results without bound, and hang if a worker or its parent were killed. A pipe a worker does neither.
"""

import gc
import multiprocessing
import signal
from collections.abc import Iterator
from contextlib import suppress
from multiprocessing.connection import Connection, wait
from typing import Any

from agytui.errors import Problem
from agytui.ledger.scan import Scan, scan_file
from agytui.text import hidden, hide

_LARGE = 2**24


def scan_in_parallel(paths: list[str], count: int) -> Iterator[Scan]:
    """Roughly in order."""
    pipes: list[Any] = []  # of another class on Windows
    workers = []
    try:
        for number in range(count):
            ours, theirs = multiprocessing.Pipe()
            pipes.append(ours)
            arguments = paths[number::count], hidden(), theirs, pipes
            worker = multiprocessing.Process(target=_work, args=arguments, daemon=True)
            worker.start()
            workers.append(worker)
            theirs.close()
        waiting = {pipe: len(paths[number::count]) for number, pipe in enumerate(pipes)}
        while busy := [pipe for pipe, left in waiting.items() if left]:
            ready: list[Any] = wait(busy)
            for pipe in ready:
                waiting[pipe] -= 1
                yield pipe.recv()
    except (EOFError, OSError) as error:
        raise Problem("A process that reads conversations was stopped. Try again; what it read is kept.") from error
    finally:
        for worker in workers:
            worker.kill()
            worker.join()
        for pipe in pipes:
            pipe.close()


def _work(paths: list[str], secrets: tuple[str, ...], results: Connection, inherited: list[Connection]) -> None:
    for pipe in inherited:  # or a write to a dead parent would wait for ever
        pipe.close()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    gc.disable()  # a scan makes many objects and no cycles
    bytes(_LARGE)  # once it has freed a block this large, glibc keeps its heap instead of faulting it in for each file
    hide(*secrets)
    with suppress(ConnectionError):
        for path in paths:
            results.send(scan_file(path))
