"""`ivboc.batch`, on a local cluster of processes."""

import os
import signal
import sys
from collections.abc import Iterator
from pathlib import Path

import dask
import pytest
from distributed import Client, KilledWorker

import ivboc
from ivboc.batch import vectorize_folder
from packages import examples, run
from pictures import PNG


@pytest.fixture(scope="module")
def client() -> Iterator[Client]:
    with Client(n_workers=2, threads_per_worker=1, dashboard_address="127.0.0.1:0") as client:
        yield client


def fill(folder: Path, *names: str) -> None:
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(b"words" if "bad" in name else PNG)


def contents(folder: Path) -> dict[str, str]:
    return {str(p.relative_to(folder)): p.read_text() for p in folder.rglob("*") if p.is_file()}


def test_the_manuals_example(tmp_path: Path) -> None:
    fill(tmp_path / "pictures", "a/b.png", "bad.png", "notes.txt")
    (tmp_path / "example.py").write_text(examples("python.md", "python")[1])
    assert run(tmp_path, sys.executable, "example.py").startswith("bad.png ")
    assert contents(tmp_path / "drawings") == {"a/b.png.svg": ivboc.vectorize(PNG, colors=8).svg}


def test_a_second_call_finishes_what_the_first_left(client: Client, tmp_path: Path) -> None:
    fill(tmp_path, "a.png", "a.jpg", "bad.png")
    drawings, svg = tmp_path / "drawings", ivboc.vectorize(PNG).svg
    failures = vectorize_folder(client, tmp_path, drawings)
    assert {path.name: type(e) for path, e in failures.items()} == {"bad.png": ivboc.PictureError}
    (drawings / "a.png.svg").write_text("edited")
    (tmp_path / "bad.png").write_bytes(PNG)
    assert vectorize_folder(client, tmp_path, drawings) == {}
    assert contents(drawings) == {"a.png.svg": "edited", "a.jpg.svg": svg, "bad.png.svg": svg}
    assert vectorize_folder(client, tmp_path, drawings) == {}


def test_a_wrong_call_is_one_error(client: Client, tmp_path: Path) -> None:
    with pytest.raises(ivboc.OptionError):
        vectorize_folder(client, tmp_path, tmp_path / "out", detail=11)
    with pytest.raises(NotADirectoryError):
        vectorize_folder(client, tmp_path / "gone", tmp_path / "out")
    with pytest.raises(ValueError, match="a folder of their own"):
        vectorize_folder(client, tmp_path, tmp_path)


def test_killed_workers(tmp_path: Path) -> None:
    pictures, drawings, mark = tmp_path / "pictures", tmp_path / "drawings", tmp_path / "died"
    fill(pictures, "a.png", "b.png", "once.png", "always.png")

    def plant_faults() -> None:
        def vectorize(picture: Path, **options: object) -> ivboc.Scene:
            if picture.stem == "always" or (picture.stem == "once" and not mark.exists()):
                mark.with_name("died" if picture.stem == "once" else "other").touch()
                os.kill(os.getpid(), signal.SIGKILL)
            return ivboc.vectorize(picture, **options)

        __import__("ivboc.batch").batch.vectorize = vectorize

    with (
        dask.config.set({"distributed.scheduler.allowed-failures": 1}),
        Client(n_workers=2, threads_per_worker=1, dashboard_address="127.0.0.1:0") as client,
    ):
        client.register_worker_callbacks(plant_faults)
        failures = vectorize_folder(client, pictures, drawings)
        assert isinstance(failures.pop(pictures / "always.png"), KilledWorker)
    assert mark.exists()
    assert failures == {}
    svg = ivboc.vectorize(PNG).svg
    assert contents(drawings) == {f"{name}.png.svg": svg for name in ("a", "b", "once")}
