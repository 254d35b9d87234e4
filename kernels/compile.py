"""Compiles the kernels with NVRTC and prints their PTX: `compile.py kernels/raster.cu`."""

import ctypes
import sys
from importlib.resources import files
from pathlib import Path

# Pascal (2016) and later. Without fused multiply-adds, outlines are cut as on the CPU.
OPTIONS = "--gpu-architecture=compute_61", "--fmad=false", "--std=c++17"


def compile_ptx(source: Path) -> bytes:
    nvrtc = ctypes.CDLL(str(files("nvidia.cuda_nvrtc") / "lib" / "libnvrtc.so.12"))
    program = ctypes.c_void_p()

    def text(name: str) -> bytes:
        size = ctypes.c_size_t()
        nvrtc[f"nvrtcGet{name}Size"](program, ctypes.byref(size))
        buffer = ctypes.create_string_buffer(size.value)
        nvrtc[f"nvrtcGet{name}"](program, buffer)
        return buffer.value

    options = [option.encode() for option in (*OPTIONS, f"--include-path={source.parent}")]
    failed = nvrtc.nvrtcCreateProgram(
        ctypes.byref(program), source.read_bytes(), source.name.encode(), 0, None, None
    ) or nvrtc.nvrtcCompileProgram(
        program, len(options), (ctypes.c_char_p * len(options))(*options)
    )
    log = text("ProgramLog").decode()
    if failed or log:
        raise SystemExit(log or f"NVRTC failed with status {failed}")
    return text("PTX")


if __name__ == "__main__":
    sys.stdout.buffer.write(compile_ptx(Path(sys.argv[1])))
