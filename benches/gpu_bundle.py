"""Packs what `gpu-check` needs into FOLDER.tar.gz: `gpu_bundle.py LIVBOC FOLDER [PICTURES]`."""

import json
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).parent
# In scikit-image's wheel. docs/gpu.md credits them.
PHOTOGRAPHS = "astronaut.png", "hubble_deep_field.jpg"


def test_program() -> Path:
    command = (
        "cargo test --release --locked --lib --no-run --message-format=json-render-diagnostics"
    )
    messages = map(json.loads, subprocess.check_output(command.split()).splitlines())
    (program,) = (message["executable"] for message in messages if message.get("executable"))
    return Path(program)


def fetch_photographs(folder: Path) -> None:
    pinned = HERE / "requirements.txt"
    install = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "scikit-image"]
    with tempfile.TemporaryDirectory() as site:
        subprocess.run([*install, "--constraint", str(pinned), "--target", site], check=True)
        folder.mkdir()
        for name in PHOTOGRAPHS:
            shutil.copy(Path(site, "skimage/data", name), folder)


def pack(livboc: Path, bundle: Path, pictures: Path | None = None) -> str:
    with tempfile.TemporaryDirectory() as root:
        folder = Path(root, bundle.name)
        folder.mkdir()
        shutil.copy(HERE / "gpu-check", folder / "run")
        shutil.copy(livboc, folder / "livboc")
        shutil.copy(test_program(), folder / "tests")
        if pictures:
            shutil.copytree(pictures, folder / "pictures")
        else:
            fetch_photographs(folder / "pictures")
        return shutil.make_archive(str(bundle), "gztar", root, bundle.name)


if __name__ == "__main__":
    print(pack(*map(Path, sys.argv[1:])))
