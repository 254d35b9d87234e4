"""Unpacks the extension into a fresh profile, as its page says."""

import shutil
from pathlib import Path

import pytest

from host import Inkscape
from packages import debian_13, examples, package, run


@pytest.fixture(scope="session")
def profile(tmp_path_factory: pytest.TempPathFactory) -> Path:
    home = tmp_path_factory.mktemp("inkscape")
    folder = home / ".config/inkscape"
    folder.mkdir(parents=True)
    shutil.copy(package("livboc-inkscape-*-linux-x64.zip"), home)
    run(home, "sh", "-c", examples("inkscape.md", "sh")[0], HOME=home)
    return folder.rename(home / "a user's profile")


@pytest.fixture(params=["system", pytest.param("debian-13", marks=pytest.mark.slow)])
def inkscape(request: pytest.FixtureRequest, profile: Path, tmp_path: Path) -> Inkscape:
    """This system's Inkscape, which is 1.2 on Debian 12, and Debian 13's 1.4."""
    system = debian_13(profile.parent, tmp_path) if request.param == "debian-13" else ()
    return Inkscape(profile, tmp_path, system)
