"""The packages of `make dist`, the manual's examples, and the systems that run them."""

import os
import re
import subprocess
from pathlib import Path

ROOT = Path(__file__).parents[2]
TARGET = ROOT / os.environ.get("CARGO_TARGET_DIR", "target")
DEBIAN_13 = TARGET / "debian-13"


def package(pattern: str) -> Path:
    found = list((TARGET / "dist").glob(pattern))
    assert len(found) == 1, f"`make dist` should leave one {pattern}, not {found}"
    return found[0]


def examples(page: str, language: str) -> list[str]:
    text = (ROOT / "docs" / page).read_text()
    return re.findall(f"^```{language}\n(.*?)^```", text, re.DOTALL | re.MULTILINE)


def run(folder: Path, *words: str | Path, **variables: str | Path) -> str:
    """The output of a command that must succeed."""
    environment = os.environ | {name: str(value) for name, value in variables.items()}
    done = subprocess.run(words, cwd=folder, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def debian_13(home: Path, *others: Path) -> tuple[str | Path, ...]:
    """Starts a command on Debian 13, which sees of this system's files only these folders."""
    shared = (word for folder in (home, *others) for word in ("--bind", folder, folder))
    return (
        *("bwrap", "--bind", DEBIAN_13, "/", "--dev", "/dev", "--proc", "/proc", "--tmpfs", "/tmp"),
        # With a network of its own, its X server collides with none outside.
        *(*shared, "--unshare-net", "--unshare-pid", "--die-with-parent"),
        *("env", "--unset=XDG_CONFIG_HOME", "--unset=TMPDIR", f"HOME={home}"),
        *("PATH=/usr/bin", "LC_ALL=C.UTF-8"),
    )
