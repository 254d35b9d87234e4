"""Each test starts in an empty folder outside the checkout, with one picture."""

from pathlib import Path

import pytest

from pictures import PNG


@pytest.fixture
def folder(tmp_path: Path) -> Path:
    (tmp_path / "logo.png").write_bytes(PNG)
    return tmp_path
