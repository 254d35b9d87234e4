"""Other projects, built against the unpacked archive of `make dist`."""

import re
import shlex
from pathlib import Path

import pytest

from packages import ROOT, examples, package, run


@pytest.fixture(scope="module")
def prefix(tmp_path_factory: pytest.TempPathFactory) -> Path:
    folder = tmp_path_factory.mktemp("c") / "a prefix"
    folder.mkdir()
    run(folder, "tar", "--strip-components=1", "-xf", package("livboc-*-linux-x64.tar.gz"))
    return folder


def build(folder: Path, source: Path, prefix: Path) -> None:
    run(folder, "cmake", "-S", source, "-B", "build", f"-DCMAKE_PREFIX_PATH={prefix}")
    run(folder, "cmake", "--build", "build")


def by_command(folder: Path, prefix: Path, *words: str) -> str:
    return run(folder, prefix / "bin/livboc", "logo.png", "-o-", *words)


def test_the_manuals_cmake_project(folder: Path, prefix: Path) -> None:
    (folder / "CMakeLists.txt").write_text(*examples("c-api.md", "cmake"))
    (folder / "main.cpp").write_text(*examples("c-api.md", "cpp"))
    build(folder, folder, prefix)
    assert run(folder, "build/trace") == by_command(folder, prefix, "--detail=6", "--max-paths=20")


def test_many_threads_with_either_library(folder: Path, prefix: Path) -> None:
    build(folder, ROOT / "tests/c/cmake", prefix)
    for program, needs in ("build/with-shared", ["libivboc.so.0"]), ("build/with-static", []):
        assert run(folder, program, "logo.png") == by_command(folder, prefix)
        assert re.findall(r"NEEDED +(.*ivboc.*)", run(folder, "objdump", "-p", program)) == needs


def test_the_manuals_c_example_through_pkg_config(folder: Path, prefix: Path) -> None:
    (body,) = examples("c-api.md", "c")
    head = "#include <stdio.h>\n#include <ivboc.h>\n"
    (folder / "main.c").write_text(f"{head}int main(void) {{\n{body}}}\n")
    words = "pkg-config", "--cflags", "--libs", "ivboc"
    flags = run(folder, *words, PKG_CONFIG_PATH=prefix / "lib/pkgconfig")
    run(folder, "cc", "main.c", *shlex.split(flags))
    assert run(folder, "./a.out", LD_LIBRARY_PATH=prefix / "lib") == by_command(folder, prefix)


@pytest.mark.parametrize("file", ["bin/livboc", "lib/libivboc.so.0"])
def test_nothing_but_glibc_2_28_is_needed(prefix: Path, file: str) -> None:
    headers = run(prefix, "objdump", "-p", file)
    assert max(map(int, re.findall(r"GLIBC_2\.(\d+)", headers))) <= 28
    for library in re.findall(r"NEEDED +(\S+)", headers):
        assert re.match(r"(libc|libm|libdl|libpthread|ld-linux-x86-64)\.so", library)
