"""Runs clang-tidy, with Clang's warnings, over all hosted code. The arguments are the compiler's flags.

Most of the time for a file goes to the headers that all files share, so the sources are joined into a few units.
"""

import re
import subprocess
import sys
from pathlib import Path

INCLUDE = re.compile(r'^#include ([<"])(.+)[>"]', re.MULTILINE)
UNITS = Path("build/tidy")


def tracked(*patterns: str) -> list[Path]:
    listed = subprocess.run(["git", "ls-files", *(f":(glob){one}" for one in patterns)], capture_output=True, check=True)
    return [Path(name) for name in listed.stdout.decode().split()]


def include(path: Path) -> str:
    return f'#include "{path.resolve()}"\n'


def includes_of(source: Path) -> str:
    lines = ""
    for opening, name in INCLUDE.findall(source.read_text()):
        neighbour = source.parent / name
        lines += include(neighbour) if opening == '"' and neighbour.exists() else f"#include <{name}>\n"
    return lines


def extends_library(source: Path) -> bool:
    """Such code cannot be moved into another namespace."""
    return re.search(r"^(namespace perdure|struct perdure::)", source.read_text(), re.MULTILINE) is not None


def units() -> dict[str, str]:
    """Programs each get a namespace, as each has a main."""
    programs = tracked("examples/*.cpp", "bench/*.cpp", "tests/install/*.cpp", "tests/fuzz/*.cpp")
    apart = [source for source in programs if extends_library(source)]
    joined = [source for source in programs if source not in apart]
    return {
        "tests": "".join(map(include, tracked("include/perdure/*.hpp", "tests/*/*_test.cpp"))),
        "cli": "".join(map(include, tracked("examples/cli/*.cpp"))),
        "programs": "".join(map(includes_of, joined))
        + "".join(f"namespace program_{i} {{\n{include(source)}}}\n" for i, source in enumerate(joined)),
        **{source.stem: include(source) for source in apart},
    }


def main() -> int:
    UNITS.mkdir(parents=True, exist_ok=True)
    flags = [*sys.argv[1:], "-Itests", "-DFMT_HEADER_ONLY", '-DPERDURE_DATA_DIR=""']
    failed = False
    for name, text in units().items():
        unit = UNITS / f"{name}.cpp"
        unit.write_text(text)
        # A main in a namespace no longer returns 0 by itself.
        extra = ["-Wno-return-type"] if name == "programs" else []
        command = ["clang-tidy", "--quiet", "--checks=-bugprone-suspicious-include", unit, "--", *flags, *extra]
        failed |= subprocess.run(command).returncode != 0
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
