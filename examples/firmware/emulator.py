"""Builds bare-metal programs with gcc-arm-none-eabi and runs them under QEMU. CI and bench/firmware.py use it."""

import array
import subprocess
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

HERE = Path(__file__).resolve().parent

FREESTANDING = [
    *("-std=c++11", "-ffreestanding", "-fno-exceptions", "-fno-rtti", "-ffunction-sections", "-fdata-sections"),
    *("-Wall", "-Wextra", "-Wpedantic", "-Wconversion", "-Wshadow", "-Werror"),
    *(f"-I{HERE.parent.parent / 'include'}", f"-I{HERE}"),
]

# QEMU's clock advances this much for each instruction, so a timer counts instructions.
NANOSECONDS_PER_INSTRUCTION = 256


class Board(NamedTuple):
    machine: str
    flags: tuple[str, ...]


CORTEX_M0 = Board("microbit", ("-mcpu=cortex-m0plus", "-mthumb"))
CORTEX_M4F = Board("mps2-an386", ("-mcpu=cortex-m4", "-mthumb", "-mfloat-abi=hard", "-mfpu=fpv4-sp-d16"))


def link(board: Board, arguments: Sequence[str | Path], program: Path) -> Path:
    """Compiles and links sources with no library but the compiler's own."""
    libraries = ["-nostdlib", "-Wl,--gc-sections", "-lgcc"]
    command = ["arm-none-eabi-g++", *board.flags, *FREESTANDING, *arguments, HERE / "memory.cpp", *libraries]
    subprocess.run([*command, "-o", program], check=True)
    return program


def build(board: Board, arguments: Sequence[str | Path], program: Path) -> Path:
    """A program that starts on the board and calls run()."""
    return link(board, [*arguments, HERE / "board.cpp", "-T", HERE / "board.ld"], program)


def run(board: Board, program: Path, samples: Iterable[Sequence[float]], type_code: str = "h") -> str:
    """What the program prints when its sensor gives these samples: "h" for int16_t, "f" for float, "d" for double."""
    values = array.array(type_code, (value for sample in samples for value in sample))
    (program.parent / "samples.bin").write_bytes(values.tobytes())
    clock = f"shift={NANOSECONDS_PER_INSTRUCTION.bit_length() - 1},align=off,sleep=off"
    command = ["qemu-system-arm", "-M", board.machine, "-display", "none", "-monitor", "none", "-serial", "none"]
    command += ["-chardev", "stdio,id=out", "-semihosting-config", "enable=on,target=native,chardev=out"]
    command += ["-icount", clock, "-kernel", str(program)]
    finished = subprocess.run(
        command, cwd=program.parent, check=True, stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=120
    )
    return finished.stdout
