"""The command's choice of a back end, and what it does when the GPU fails. See `make test-cuda`."""

import os
import subprocess
from collections import Counter
from pathlib import Path

import pytest
from PIL import Image

BALLOON = Path(__file__).parents[2] / "examples/balloon.png"


class Livboc:
    """Runs on one core with the stand-in driver, and counts the calls of that."""

    def __init__(self, folder: Path) -> None:
        self.log = folder / "calls"

    def run(self, *words: str | Path, fault: str = "") -> subprocess.CompletedProcess[str]:
        self.log.write_text("")
        core = str(min(os.sched_getaffinity(0)))
        result = subprocess.run(
            ["taskset", "-c", core, os.environ["STAND_IN"], os.environ["LIVBOC"], *words],
            env=os.environ | {"STAND_IN_LOG": str(self.log), "STAND_IN_FAULT": fault},
            capture_output=True,
            encoding="utf-8",
            check=False,
        )
        self.calls = Counter(self.log.read_text().split())
        return result

    def trace(self, picture: Path, *words: str, fault: str = "") -> str:
        result = self.run(picture, "-o", "-", "--quiet", *words, fault=fault)
        assert (result.returncode, result.stderr) == (0, "")
        return result.stdout


@pytest.fixture
def livboc(tmp_path: Path) -> Livboc:
    return Livboc(tmp_path)


@pytest.fixture(scope="module")
def small(tmp_path_factory: pytest.TempPathFactory) -> Path:
    path = tmp_path_factory.mktemp("small") / "balloon.png"
    Image.open(BALLOON).reduce(2).save(path)
    return path


@pytest.fixture(scope="module")
def large(tmp_path_factory: pytest.TempPathFactory) -> Path:
    """Under `best`, this repays the GPU's start-up on one core."""
    path = tmp_path_factory.mktemp("large") / "box.png"
    picture = Image.new("RGB", (1200, 1000), "white")
    picture.paste("navy", (100, 200, 700, 500))
    picture.save(path)
    return path


def test_devices_names_the_gpu(livboc: Livboc) -> None:
    assert livboc.run("--devices").stdout.splitlines() == [
        "cpu: 1 core",
        "cuda: Stand-in, 1024 MiB, compute capability 7.0",
    ]


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ("cuInit 0", "no CUDA-capable device is detected"),
        ("cuMemAlloc_v2 0", "out of memory"),
        ("cuModuleLoadData 0", "the call failed"),
        ("results 0", "fails its self-check"),
    ],
)
def test_a_gpu_that_does_not_start_is_a_clear_error_when_asked_for(
    livboc: Livboc, small: Path, fault: str, cause: str
) -> None:
    assert cause in livboc.run("--devices", fault=fault).stdout
    result = livboc.run(small, "-o", "-", "--backend", "cuda", fault=fault)
    assert (result.returncode, result.stdout) == (1, "")
    (line,) = result.stderr.splitlines()
    assert "cannot use the cuda back end" in line
    assert cause in line


def test_the_gpu_repeats_its_bytes_and_allocates_rarely(livboc: Livboc, small: Path) -> None:
    first = livboc.trace(small, "--backend", "cuda", "--threads", "1")
    passes = livboc.calls["cuMemsetD8Async"]
    assert livboc.calls["cuLaunchKernel"] <= 6 * passes
    assert livboc.calls["cuMemAlloc_v2"] < passes / 2
    assert livboc.trace(small, "--backend", "cuda", "--threads", "4") == first


@pytest.mark.parametrize("backend", ["auto", "cpu"])
def test_a_small_job_leaves_the_driver_alone(livboc: Livboc, small: Path, backend: str) -> None:
    assert "<svg" in livboc.trace(small, "--backend", backend)
    assert not livboc.calls


@pytest.mark.parametrize(
    "fault",
    [
        "cuInit 0",
        "results 0",
        # The self-check passes, and then the job's own calls fail.
        "cuMemAlloc_v2 3",
        "cuMemHostAlloc 1",
        "cuLaunchKernel 12",
    ],
)
def test_auto_falls_back_to_the_cpus_own_result(livboc: Livboc, large: Path, fault: str) -> None:
    expected = livboc.trace(large, "--preset", "best", "--backend", "cpu")
    assert not livboc.calls
    assert livboc.trace(large, "--preset", "best", fault=fault) == expected
    name, count = fault.split()
    assert livboc.calls[name] > int(count)


def test_a_gpu_that_fails_midway_loses_no_job(livboc: Livboc, small: Path) -> None:
    whole = livboc.trace(small, "--backend", "cuda")
    half = livboc.calls["cuLaunchKernel"] // 2
    rescued = livboc.trace(small, "--backend", "cuda", fault=f"cuLaunchKernel {half}")
    assert livboc.calls["cuLaunchKernel"] == half + 1
    assert rescued.count("<") == whole.count("<")
