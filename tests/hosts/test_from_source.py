"""Each way to install from source, into an empty folder."""

import shutil
import sys
from pathlib import Path

import pytest

from packages import ROOT, TARGET, package, run
from pictures import assert_same_look

pytestmark = pytest.mark.slow


@pytest.fixture(autouse=True)
def _quick_builds(monkeypatch: pytest.MonkeyPatch) -> None:
    """Unoptimised, and with the libraries compiled once for all: this is about the files."""
    monkeypatch.setenv("CARGO_TARGET_DIR", str(TARGET / "from-source"))
    for name, value in ("OPT_LEVEL", "0"), ("LTO", "off"), ("CODEGEN_UNITS", "16"):
        monkeypatch.setenv(f"CARGO_PROFILE_RELEASE_{name}", value)


@pytest.fixture(scope="module")
def repository(tmp_path_factory: pytest.TempPathFactory) -> Path:
    """The working tree, committed."""
    copy = tmp_path_factory.mktemp("repository")
    names = run(ROOT, "git", "ls-files", "-z", "--cached", "--others", "--exclude-standard")
    for name in names.split("\0"):
        if (ROOT / name).is_file():
            (copy / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, copy / name)
    run(copy, "git", "init")
    run(copy, "git", "add", ".")
    run(copy, "git", "-c", "user.name=Test", "-c", "user.email=", "commit", "--message=Test")
    return copy


def assert_traces(folder: Path, *command: str | Path) -> None:
    run(folder, *command, "logo.png", "-o", "traced.png", "--preset=fast")
    assert_same_look(folder / "logo.png", folder / "traced.png")


def test_cargo_install_from_git(folder: Path, repository: Path) -> None:
    run(folder, "cargo", "install", "--locked", "--root=.", "--git", repository.as_uri(), "ivboc")
    assert_traces(folder, "bin/livboc")


def test_the_crate_that_cargo_packages(folder: Path, repository: Path) -> None:
    run(repository, "cargo", "package", "--locked", "--no-verify", "--target-dir", folder)
    (crate,) = folder.glob("package/*.crate")
    run(folder, "tar", "-xf", crate)
    run(folder, "cargo", "install", "--locked", "--root=.", "--path", crate.stem)
    assert_traces(folder, "bin/livboc")


def test_pip_install_from_git(folder: Path, repository: Path) -> None:
    run(folder, sys.executable, "-m", "venv", ".")
    run(folder, "bin/pip", "install", f"git+{repository.as_uri()}")
    assert_traces(folder, "bin/livboc")
    code = "import ivboc; print(end=ivboc.vectorize('logo.png', preset='fast').svg)"
    svg = run(folder, "bin/livboc", "logo.png", "-o-", "--preset=fast")
    assert run(folder, "bin/python", "-c", code) == svg


def test_make_installs_what_the_packages_hold(folder: Path, repository: Path) -> None:
    def names(tree: Path) -> set[Path]:
        return {path.relative_to(tree) for path in tree.rglob("*")}

    prefix, profile = folder / "a user's prefix", folder / "a user's profile"
    words = "make", "install", "install-inkscape", f"PREFIX={prefix}"
    run(repository, *words, INKSCAPE_PROFILE_DIR=profile)
    assert_traces(folder, prefix / "bin/livboc")
    assert "SONAME libivboc.so.0" in " ".join(
        run(prefix, "objdump", "-p", "lib/libivboc.so").split()
    )

    archive = package("livboc-*-linux-x64.tar.gz")
    run(folder, "tar", "-xf", archive)
    assert names(prefix) == names(folder / archive.name.removesuffix(".tar.gz"))
    run(folder, "unzip", package("livboc-inkscape-*-linux-x64.zip"), "-d", "unpacked")
    assert names(profile / "extensions") == names(folder / "unpacked")
    run(repository, "make", "uninstall-inkscape", INKSCAPE_PROFILE_DIR=profile)
    assert not names(profile / "extensions")
