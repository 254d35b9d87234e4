"""Runs the installed extension, through Inkscape's menu action or as Inkscape's child."""

import os
import subprocess
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree

from pictures import assert_same_look

ACTION = "org.livboc.vectorize"
# Seconds after which a run counts as hung, which is what an error dialog does to a batch run.
HUNG = 120


@dataclass
class Outcome:
    """The document after the extension, and the page before and after."""

    root: ElementTree.Element
    before: Path
    after: Path

    def find(self, name: str) -> ElementTree.Element:
        (element,) = self.root.iterfind(f".//*[@id='{name}']")
        return element

    def assert_same_look(self) -> None:
        assert_same_look(self.before, self.after)


@dataclass
class Inkscape:
    profile: Path
    folder: Path
    # The words that start a command on the system that has this Inkscape.
    system: tuple[str | Path, ...] = ()

    def save(self, document: str) -> Path:
        path = self.folder / "drawing.svg"
        path.write_text(document, encoding="utf-8")
        return path

    def vectorize(self, document: str, *selections: str, **dialog: str) -> Outcome:
        """Runs the menu action once for each selection: ids with commas between them."""
        fields = (f'{ACTION}.{key.replace("_", "-")}="{value}"' for key, value in dialog.items())
        preferences = (
            f'<inkscape version="1"><group id="extensions" {" ".join(fields)}/></inkscape>'
        )
        (self.profile / "preferences.xml").write_text(preferences)
        before, after, result = (self.folder / n for n in ("before.png", "after.png", "after.svg"))
        actions = ["export-area-page", f"export-filename:{before}", "export-do"]
        for selection in selections or ["pick"]:
            actions += ["select-clear", f"select-by-id:{selection}", f"{ACTION}.noprefs"]
        actions += [f"export-filename:{after}", "export-do", f"export-filename:{result}"]
        actions += ["export-do", "window-close"]
        command = [
            *self.system,
            "xvfb-run",
            "-a",
            "timeout",
            str(HUNG),
            "inkscape",
            "--batch-process",
        ]
        subprocess.run(
            [*command, self.save(document), f"--actions={';'.join(actions)}"],
            env=os.environ | {"INKSCAPE_PROFILE_DIR": str(self.profile)},
            check=True,
        )
        return Outcome(ElementTree.parse(result).getroot(), before, after)

    def run_script(self, document: str, *words: str) -> subprocess.CompletedProcess[str]:
        """Starts the script as Inkscape does. In Inkscape, a message would wait for a click."""
        defaults = "--preset=fast --detail=5 --max-paths=0 --time-limit=60 --keep-original=false"
        defaults += " --patterns=auto --levels=0"
        defaults += " --strokes=auto --gradients=auto --primitives=auto --backend=auto --tab=a"
        defaults += " --mode=auto --colors=0 --palette= --background=keep --layout=auto --trap=0.00"
        defaults += " --min-size=0 --group=layer"
        script = self.profile / "extensions/livboc/livboc_vectorize.py"
        return subprocess.run(
            [
                *self.system,
                "/usr/bin/python3",
                script,
                *defaults.split(),
                *words,
                self.save(document),
            ],
            env=os.environ | {"PYTHONPATH": "/usr/share/inkscape/extensions"},
            capture_output=True,
            encoding="utf-8",
            check=False,
        )
