"""Runs clang-tidy on every source file of a finished build, but for those that passed before.

A pass is remembered under a hash of the tool's version, its settings, the compiler's command, and
the contents of the file and of every header that it includes.
"""

import functools
import hashlib
import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

TIDY = "clang-tidy-19"
ROOT = Path(__file__).resolve().parent.parent
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "fernbench-tidy"


def output_of(*command: str | Path) -> str:
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


@functools.cache
def digest_of(path: Path) -> bytes:
    return hashlib.sha256(path.read_bytes().replace(bytes(ROOT), b"")).digest()


def inputs_by_source(build: Path) -> dict[Path, list[Path]]:
    """What the compiler read for each source file, as Ninja recorded it."""
    inputs: dict[Path, list[Path]] = {}
    resolved = functools.cache(lambda name: (build / name).resolve())
    for record in output_of("ninja", "-C", build, "-t", "deps").split("\n\n"):
        heading, *lines = record.strip().split("\n")
        if lines and heading.endswith("(VALID)"):
            paths = [resolved(line.strip()) for line in lines]
            inputs[paths[0]] = paths
    return inputs


def check(build: Path, source: Path, command: str, inputs: list[Path], version: str) -> bool:
    key = hashlib.sha256((version + command.replace(str(ROOT), "")).encode())
    for path in [ROOT / ".clang-tidy", *inputs]:
        key.update(digest_of(path))
    mark = CACHE / key.hexdigest()
    if mark.exists():
        return True
    result = subprocess.run(
        [TIDY, "-p", build, "--quiet", "--extra-arg=-Wno-unknown-warning-option", source],
        capture_output=True,
        text=True,
        check=False,
    )
    if result.returncode == 0:
        mark.touch()
    else:
        print(result.stdout or result.stderr, flush=True)
    return result.returncode == 0


def main(build: Path) -> int:
    CACHE.mkdir(parents=True, exist_ok=True)
    version = output_of(TIDY, "--version").split("Host CPU")[0]
    inputs = inputs_by_source(build)
    commands = {
        Path(entry["file"]).resolve(): entry["command"]
        for entry in json.loads((build / "compile_commands.json").read_text())
    }
    # Of what the build wrote, only the units that gather a folder's sources are ours.
    sources = [s for s in commands if build not in s.parents or s.parent.name == "Unity"]
    sources.sort(key=lambda s: -sum(path.stat().st_size for path in inputs[s] if ROOT in path.parents))
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        passed = list(pool.map(lambda s: check(build, s, commands[s], inputs[s], version), sources))
    print(f"clang-tidy: {sum(passed)} of {len(sources)} files pass")
    return 0 if sources and all(passed) else 1


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]).resolve()))
