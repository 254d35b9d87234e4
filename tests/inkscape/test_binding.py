"""The ctypes binding, with no host around it."""

from pathlib import Path

import pytest

import ivboc
from drawings import PNG


@pytest.fixture
def library(profile: Path) -> ivboc.Library:
    return ivboc.Library(profile / "extensions/livboc")


def test_a_file_and_its_bytes_give_the_same_scene(library: ivboc.Library, tmp_path: Path) -> None:
    (tmp_path / "été.png").write_bytes(PNG)
    fractions = []
    scene = library.vectorize(library.decode(PNG), progress=lambda _, done: fractions.append(done))
    assert (scene.width, scene.height) == (96, 64)
    assert scene.svg == library.vectorize(library.open(tmp_path / "été.png")).svg
    assert fractions == sorted(fractions)
    assert fractions[-1] == 1


def test_errors_carry_their_status(library: ivboc.Library, tmp_path: Path) -> None:
    calls = {
        ivboc.Status.IO: lambda: library.open(tmp_path / "gone.png"),
        ivboc.Status.ARGUMENT: lambda: library.open("a\0b"),
        ivboc.Status.PICTURE: lambda: library.decode(b"words"),
        ivboc.Status.OPTION: lambda: library.vectorize(library.decode(PNG), {"detail": 11}),
    }
    for status, call in calls.items():
        with pytest.raises(ivboc.Error) as raised:
            call()
        assert raised.value.status is status


def test_an_exception_in_the_progress_function_stops_the_run(library: ivboc.Library) -> None:
    def interrupt(_stage: str, _fraction: float) -> None:
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        library.vectorize(library.decode(PNG), progress=interrupt)
