"""Traces a large collection on a Dask cluster."""

from __future__ import annotations

import os
import uuid
from pathlib import Path

from distributed import Client, KilledWorker, as_completed

from ._options import as_texts, handle_of
from ._options import options as table
from ._scene import vectorize


def vectorize_folder(
    client: Client,
    pictures: str | os.PathLike[str],
    drawings: str | os.PathLike[str],
    pattern: str = "**/*",
    **options: object,
) -> dict[Path, Exception]:
    """Traces `pictures/a/b.png` to `drawings/a/b.png.svg`, for each file that matches `pattern`.

    A drawing that exists is left alone. Returns the files that failed, each with its exception.
    The workers must see both folders under the same paths as the caller.
    """
    source, target = Path(pictures).resolve(), Path(drawings).resolve()
    if not source.is_dir():
        raise NotADirectoryError(f"{source} is not a folder")
    if source.is_relative_to(target):
        raise ValueError(
            f"the drawings need a folder of their own, and {target} holds the pictures"
        )
    # Dask runs a task on each core.
    texts = {"threads": "1", "format": table()["format"].default} | as_texts(options)
    # A wrong option is one error here, not one for each file.
    handle_of(texts)

    jobs = {}
    for picture in source.glob(pattern):
        drawing = target / f"{picture.relative_to(source)}.{texts['format']}"
        if picture.is_file() and not picture.is_relative_to(target) and not drawing.exists():
            jobs[picture] = drawing
    failures = _trace_all(client, jobs, texts)
    # Dask blames every file that a dying worker held, so each suspect gets a turn alone.
    for picture in [path for path, error in failures.items() if isinstance(error, KilledWorker)]:
        del failures[picture]
        failures |= _trace_all(client, {picture: jobs[picture]}, texts)
    return failures


def _trace_all(
    client: Client, jobs: dict[Path, Path], texts: dict[str, str]
) -> dict[Path, Exception]:
    # Not pure: a file that failed may have been mended since.
    futures = client.map(_trace, list(jobs), list(jobs.values()), texts=texts, pure=False)
    picture_of = dict(zip(futures, jobs, strict=True))
    failures = {}
    for future in as_completed(futures, loop=client.loop):  # type: ignore[no-untyped-call]
        try:
            future.result()
        except Exception as error:
            failures[picture_of[future]] = error
        # Or Dask would trace it again if its worker died.
        future.release()
    return failures


def _trace(picture: Path, drawing: Path, texts: dict[str, str]) -> None:
    data = bytes(vectorize(picture, masks=None, progress=None, **texts))
    drawing.parent.mkdir(parents=True, exist_ok=True)
    # Renamed when whole, so that a killed worker leaves nothing that looks finished.
    draft = drawing.with_name(f".livboc-{uuid.uuid4().hex}")
    try:
        draft.write_bytes(data)
        draft.replace(drawing)
    finally:
        draft.unlink(missing_ok=True)
