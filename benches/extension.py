"""Runs under Inkscape's Python: `extension.py FOLDER ARGUMENT...` runs the extension in FOLDER, and
prints the milliseconds of its tracing on standard error. With `-` it runs an empty extension."""

import sys
import time
from typing import Any

import inkex


class Empty(inkex.EffectExtension):  # type: ignore[misc]  # inkex is not on mypy's path.
    def effect(self) -> None:
        pass


def run_timed(folder: str) -> None:
    sys.path.insert(0, folder)
    import ivboc
    from livboc_vectorize import Vectorize

    vectorize = ivboc.vectorize

    def timed(*arguments: Any, **options: Any) -> ivboc.Scene:  # noqa: ANN401
        start = time.perf_counter()
        scene = vectorize(*arguments, **options)
        print(1000 * (time.perf_counter() - start), file=sys.stderr)
        return scene

    ivboc.vectorize = timed
    Vectorize().run()


if __name__ == "__main__":
    if (folder := sys.argv.pop(1)) == "-":
        Empty().run()
    else:
        run_timed(folder)
