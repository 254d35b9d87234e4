"""The benchmark behind docs/benchmarks.md, which `make bench` runs. It prints Markdown."""

from __future__ import annotations

import argparse
import os
import re
import shlex
from pathlib import Path

import corpus
import costs
import fidelity
import interfaces
import plots
from score import bitmaps_in
from timing import Command

PARTS = "tracers", "sizes", "threads", "options", "paper", "stages", "interfaces"


def arguments() -> argparse.Namespace:
    def path(text: str) -> Path:
        return Path(text).resolve()

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--prefix", type=path, required=True, help="has bin, include and lib")
    parser.add_argument("--extension", type=path, required=True, help="the one for Inkscape")
    parser.add_argument("--debian-13", type=path, required=True, help="has Inkscape 1.4")
    parser.add_argument("--work", type=path, required=True, help="gets the corpus and the results")
    parser.add_argument("--parts", nargs="*", choices=PARTS, help="all, if none is named")
    parser.add_argument("--pictures", nargs="*", type=path, help="folders in place of the corpus")
    parser.add_argument("--options", default="", help="of one more run of livboc")
    return parser.parse_args()


def compare(given: argparse.Namespace, folders: list[Path]) -> None:
    own = {f"{fidelity.DEFAULTS} {given.options}": shlex.split(given.options)}
    rows = fidelity.PRESETS | (own if given.options else {})
    livboc: dict[str, Command] = {
        name: (given.prefix / "bin/livboc", *words) for name, words in rows.items()
    }
    kept = given.work / "drawings"
    results = {own.name: fidelity.measure(livboc, given.debian_13, own, kept) for own in folders}
    fidelity.report(results)
    plots.trade_offs(results, given.work / "benchmark-plot.png")
    shown = [bitmaps_in(own)[0] for own in folders if "zoom" in results[own.name]["VTracer"]]
    if shown:
        plots.zoom(shown, kept, given.work / "benchmark-zoom.png")


def main() -> None:
    given = arguments()
    processor = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    print(f"{len(os.sched_getaffinity(0))} cores of {processor[1] if processor else 'a processor'}")
    if given.pictures:
        return compare(given, given.pictures)

    root, scratch = given.work / "corpus", given.work / "scratch"
    scratch.mkdir(parents=True, exist_ok=True)
    livboc, parts = given.prefix / "bin/livboc", given.parts or PARTS
    sets = {name: bitmaps_in(root / "sets" / name) for name in corpus.SETS}
    plain = {name: sets[name] for name in ("Clip art", "Photographs")}
    large = plain | {"Large clip art": sets["Large clip art"]}
    if "tracers" in parts:
        compare(given, [root / "sets" / name for name in sets])
    if "sizes" in parts:
        costs.sizes(livboc, root / "sizes")
    if "threads" in parts:
        costs.threads(livboc, large)
    if "options" in parts:
        costs.options(livboc, plain | {"Clip art": sets["Clip art"][::2]}, scratch)
    if "paper" in parts:
        costs.paper(livboc, [*sets["Clip art"][:3], sets["Photographs"][0]])
    if "stages" in parts:
        costs.stages(large)
    if "interfaces" in parts:
        firsts = {name: sets[name][0] for name in ("Flat icons", *large)}
        interfaces.report(given.prefix, given.extension, firsts, scratch)
    return None


if __name__ == "__main__":
    main()
