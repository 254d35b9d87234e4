"""One call of `ivboc_vectorize` that Python can interrupt."""

from __future__ import annotations

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import TypeAlias

from ._library import PROGRESS, Handle, call

Progress: TypeAlias = Callable[[str, float], object]
"""Gets the stage in a few words, and the fraction that is done."""

# Seconds. Ctrl-C ends no wait on Windows, nor elsewhere if the signal reaches another thread.
_WAIT = 0.05


def run(bitmap: Handle, options: Handle, progress: Progress | None) -> Handle:
    """Traces on another thread, since Python handles no signal while its main thread is in C."""
    cancel = Handle("cancel", "cancel_new")
    reports: SimpleQueue[tuple[str, float] | None] = SimpleQueue()
    report = PROGRESS(lambda _, stage, fraction: reports.put((stage.decode(), fraction)))

    def next_report() -> tuple[str, float] | None:
        while True:
            with suppress(Empty):
                return reports.get(timeout=_WAIT)

    with ThreadPoolExecutor(1, "ivboc") as pool:
        try:
            scene = pool.submit(Handle, "scene", "vectorize", bitmap, options, cancel, report, None)
            scene.add_done_callback(lambda _: reports.put(None))
            for stage, fraction in iter(next_report, None):
                if progress:
                    progress(stage, fraction)
            return scene.result()
        finally:
            call("cancel_trigger", cancel)
