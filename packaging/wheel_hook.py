"""Puts the library and the command into the wheel.

`make dist` has built them, and names their folder and their platform. pip has not.
"""

import json
import os
import subprocess
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface
from hatchling.builders.wheel import WheelBuilder

LIBRARIES = "libivboc.so", "libivboc.dylib", "ivboc.dll"
COMMANDS = "livboc", "livboc.exe"


class NativeFiles(BuildHookInterface[Any]):
    """The binding uses ctypes, so one wheel serves every version of Python."""

    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        """Hatchling calls this before it collects the files."""
        if version == "editable":
            raise ValueError("ivboc cannot be installed as editable: it holds a compiled library")
        if built := os.environ.get("IVBOC_BUILT"):
            folder, platform = Path(built), os.environ["IVBOC_WHEEL_PLATFORM"]
        else:
            folder = _build(self.root)
            platform = WheelBuilder(self.root).get_best_matching_tag().split("-")[-1]
        (library,) = (file for file in folder.iterdir() if file.name in LIBRARIES)
        (command,) = (file for file in folder.iterdir() if file.name in COMMANDS)
        build_data["force_include"][str(library)] = f"ivboc/{library.name}"
        build_data["shared_scripts"][str(command)] = command.name
        build_data.update(pure_python=False, tag=f"py3-none-{platform}")


def _build(root: str) -> Path:
    """Runs Cargo, and returns the folder of what it made."""
    command = "cargo build --release --locked --message-format=json-render-diagnostics"
    lines = subprocess.check_output(command.split(), cwd=root).splitlines()
    (executable,) = filter(None, (json.loads(line).get("executable") for line in lines))
    return Path(executable).parent
