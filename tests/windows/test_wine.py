"""The archive for Windows, under Wine. `make test-wine` runs this."""

from pathlib import Path

import pytest

from packages import ROOT, TARGET, package, run
from pictures import PNG, assert_same_look


@pytest.fixture(scope="module")
def folder(tmp_path_factory: pytest.TempPathFactory) -> Path:
    """The archive's `bin`, where a program finds the library."""
    prefix = tmp_path_factory.mktemp("windows")
    run(prefix, "tar", "--strip-components=1", "-xf", package("livboc-*-windows-x64.tar.gz"))
    (prefix / "bin/logo.png").write_bytes(PNG)
    return prefix / "bin"


def wine(folder: Path, *words: str) -> str:
    return run(folder, "wine", *words, WINEPREFIX=folder.parent / "wine", LC_ALL="C.UTF-8")


def build(folder: Path, compiler: str, source: str) -> str:
    zig = TARGET / "tools/bin/python", "-m", "ziglang", compiler, "-target", "x86_64-windows-gnu"
    program = f"{Path(source).stem}.exe"
    run(folder, *zig, "-I../include", ROOT / source, "../lib/libivboc.dll.a", "-o", program)
    return program


def test_the_command(folder: Path) -> None:
    (folder / "été 絵.png").write_bytes(PNG)
    # The second run replaces the first one's file.
    for words in ["--max-paths=1"], []:
        wine(folder, "livboc.exe", "été 絵.png", "-o", "drawn.png", *words)
    assert_same_look(folder / "logo.png", folder / "drawn.png")


def test_the_c_example(folder: Path) -> None:
    svg = wine(folder, build(folder, "cc", "examples/vectorize.c"), "logo.png", "detail", "6")
    assert svg == wine(folder, "livboc.exe", "logo.png", "-o-", "--detail=6")


def test_threads_and_cancelling(folder: Path) -> None:
    svg = wine(folder, build(folder, "c++", "tests/c/cmake/threads.cpp"), "logo.png")
    assert svg == wine(folder, "livboc.exe", "logo.png", "-o-")
