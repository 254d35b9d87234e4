"""Installs the extension into a fresh profile, as a user does."""

import os
import subprocess
from pathlib import Path

import pytest

from host import Inkscape


@pytest.fixture(scope="session")
def profile(tmp_path_factory: pytest.TempPathFactory) -> Path:
    folder = tmp_path_factory.mktemp("inkscape") / "a user's profile"
    environment = os.environ | {"INKSCAPE_PROFILE_DIR": str(folder)}
    root = Path(__file__).parents[2]
    subprocess.run(["make", "install-inkscape"], cwd=root, env=environment, check=True)
    return folder


@pytest.fixture
def inkscape(profile: Path, tmp_path: Path) -> Inkscape:
    return Inkscape(profile, tmp_path)
