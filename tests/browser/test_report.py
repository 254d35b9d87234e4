"""The report, as Chromium shows it."""

import json
import os
import re
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
BUILT = ROOT / os.environ.get("CARGO_TARGET_DIR", "target") / "release"
LIVBOC = os.environ.get("LIVBOC", BUILT / "livboc")
PICTURE = ROOT / "examples" / "balloon.png"

# Runs after the page's own script, moves the slider, and leaves its findings in the title.
PROBE = """<script>addEventListener("load", () => {
  const shown = (selector) => [...document.querySelectorAll(selector)]
    .filter((element) => element.getClientRects().length).length;
  const state = () => [shown("#drawing g > *"), shown("#outlines g"), part("layer").textContent];
  const found = { whole: state(), width: part("picture").naturalWidth };
  for (const id of ["layers", "paths", "nodes", "decibels"]) found[id] = +part(id).textContent;
  const map = part("error").getContext("2d").getImageData(0, 0, found.width, found.width).data;
  found.errors = new Set(map).size;
  part("count").value = 2;
  part("count").dispatchEvent(new Event("input"));
  document.title = JSON.stringify({ ...found, two: state() });
})</script>"""


def livboc(folder: Path, *words: str) -> subprocess.CompletedProcess[str]:
    return subprocess.run([LIVBOC, PICTURE, *words], cwd=folder, capture_output=True, text=True)


def test_the_page_shows_the_figures_and_builds_the_drawing_up(tmp_path: Path) -> None:
    summary = livboc(tmp_path, "--report", "report.html").stderr
    layers, paths, nodes = map(int, re.findall(r"\d+", summary))
    page = tmp_path / "report.html"
    assert list(tmp_path.iterdir()) == [page]
    text = page.read_text(encoding="utf-8")
    assert not re.search(r"https?:|(src|href)=\"(?!data:)", text)

    page.write_text(text + PROBE, encoding="utf-8")
    # Chromium's sandbox refuses to start as root, as in a container.
    flags = "--headless", "--no-sandbox", f"--user-data-dir={tmp_path / 'profile'}", "--dump-dom"
    browser = subprocess.run(
        ["chromium", *flags, page.as_uri()], capture_output=True, text=True, check=True
    )
    found = json.loads(browser.stdout.split("<title>")[1].split("</title>")[0])
    assert (found["layers"], found["paths"], found["nodes"]) == (layers, paths, nodes)
    assert found["whole"][:2] == [paths, paths]
    assert found["two"][:2] == [2, 2]
    assert found["two"][2] not in ("", found["whole"][2])
    assert 35 < found["decibels"] < 70
    assert found["errors"] > 2


def test_the_svg_can_be_written_too(tmp_path: Path) -> None:
    assert livboc(tmp_path, "--report", "r.html", "-o", "d.svg").returncode == 0
    assert sorted(path.name for path in tmp_path.iterdir()) == ["d.svg", "r.html"]


@pytest.mark.parametrize(
    ("words", "cause"),
    [("--report r.svg", "ends in .html"), ("--report both -o ./both", "the drawing goes there")],
)
def test_a_misleading_name_is_refused(tmp_path: Path, words: str, cause: str) -> None:
    outcome = livboc(tmp_path, *words.split())
    assert (outcome.returncode, list(tmp_path.iterdir())) == (1, [])
    assert cause in outcome.stderr
