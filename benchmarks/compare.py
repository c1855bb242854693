"""Prints the tables of docs/performance.md. Each figure is the median of alternating rounds."""

import argparse
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

from trials import Program, Trial

Figure = Callable[[Trial], float]
Row = tuple[str, str, str, str]
MEBIBYTE = 2**20
REFERENCE = ["--set=memory=128MiB", "--set=durability=1s", "--set=direct_io=on"]
TITLES = {"ft": "Ours", "rocksdb": "RocksDB", "innodb": "InnoDB"}


def spell(number: float) -> str:
    """To three significant digits."""
    number = float(f"{number:.3g}")
    scale, unit = (1e6, "M") if number >= 1e6 else (1e3, "K") if number >= 1e3 else (1, "")
    return f"{number / scale:#.3g}".rstrip(".") + unit


class Rounds:
    """The trials of some named commands, which took turns."""

    def __init__(self, program: Program, count: int, commands: dict[str, list[str]]) -> None:
        self.trials: dict[str, list[Trial]] = {name: [] for name in commands}
        for number in range(count):
            for name in reversed(commands) if number % 2 else commands:
                print(f"round {number + 1}: {' '.join(commands[name])}", file=sys.stderr, flush=True)
                self.trials[name].append(program.run(*commands[name]))

    def need_equal_contents(self, *names: str) -> None:
        tables = [trial.figures["tables"] for name in names for trial in self.trials[name]]
        if any(one != tables[0] for one in tables):
            raise SystemExit(f"{' and '.join(names)} ended with different contents")

    def median(self, name: str, figure: Figure) -> float:
        return statistics.median(map(figure, self.trials[name]))

    def describe(self, name: str, figure: Figure) -> str:
        values = [figure(trial) for trial in self.trials[name]]
        spread = f" ({spell(min(values))} to {spell(max(values))})" if len(values) > 1 else ""
        return spell(statistics.median(values)) + spread

    def row(self, title: str, figure: Figure, peer: str, ours: str = "Ours") -> Row:
        ratio = self.median(ours, figure) / self.median(peer, figure)
        return title, self.describe(ours, figure), f"{peer} {self.describe(peer, figure)}", spell(ratio)


Measure = Callable[[dict[str, list[str]]], Rounds]


def on(targets: list[str], *words: str) -> dict[str, list[str]]:
    return {TITLES[target]: [*words, f"--target={target}"] for target in targets}


def drained(trial: Trial) -> float:
    return trial.figures["drained_rows_per_second"]


def rate_of(phase: str) -> Figure:
    return lambda trial: trial.rate(phase)


def per_row(key: str) -> Figure:
    return lambda trial: trial.figures[key] / trial.figures["rows"]


def peak_memory(trial: Trial) -> float:
    return trial.figures["peak_memory_bytes"] / MEBIBYTE


READS = {"Point reads": "get", "100-entry ranges": "range", "Rows scanned": "scan"}
STEADINESS = "Slowest ÷ median second, second half of the first minute"


def reference(measure: Measure, _: Program) -> Iterator[Row]:
    rounds = measure(on(["ft", "rocksdb"], "iibench", "--rows=10M", *REFERENCE))
    rounds.need_equal_contents(*rounds.trials)
    yield rounds.row("Inserts a second, drain included", drained, "RocksDB")
    yield rounds.row("Longest commit, ms", lambda trial: trial.figures["latency_ms"]["max"], "RocksDB")
    yield rounds.row("Bytes on disk a row", per_row("disk_bytes"), "RocksDB")
    yield rounds.row("Bytes written a row", per_row("written_bytes"), "RocksDB")
    for title, phase in READS.items():
        yield rounds.row(f"{title} a second", rate_of(phase), "RocksDB")
    yield rounds.row("Peak memory, MiB", peak_memory, "RocksDB")
    yield STEADINESS, "", f"RocksDB {rounds.describe('RocksDB', Trial.steadiness)}", ""


def reads(measure: Measure, program: Program) -> Iterator[Row]:
    bulk = program.folder / "iibench-bulk.toml"
    bulk.write_text(program.call("profiles", "iibench").replace("main = true", "main = true\nbulk = true"))
    rounds = measure(
        on(["ft"], "iibench", "--rows=10M", *REFERENCE) | on(["innodb"], str(bulk), "--rows=10M", *REFERENCE)
    )
    rounds.need_equal_contents(*rounds.trials)
    for title, phase in READS.items():
        yield rounds.row(f"{title} a second", rate_of(phase), "InnoDB")


def small(measure: Measure, _: Program) -> Iterator[Row]:
    rounds = measure(on(["ft", "innodb"], "iibench", "--rows=2M", *REFERENCE))
    rounds.need_equal_contents("Ours", "InnoDB")
    yield rounds.row("Inserts a second at 2M rows, drain included", drained, "InnoDB")
    yield rounds.row("Bytes on disk a row at 2M rows", per_row("disk_bytes"), "InnoDB")


def large(measure: Measure, _: Program) -> Iterator[Row]:
    idle = ["iibench", "--duration=60s", "--target=null"]
    rounds = measure(on(["ft"], "iibench", "--rows=100M", *REFERENCE) | {"No engine": idle})

    def first(trial: Trial) -> float:
        return trial.rate_between(0, 0.1)

    def last(trial: Trial) -> float:
        return trial.rate_between(0.9, 1)

    ratio = rounds.median("Ours", lambda trial: last(trial) / first(trial))
    peer = f"The first 10M {rounds.describe('Ours', first)}"
    yield "Inserts a second, last tenth of 100M rows", rounds.describe("Ours", last), peer, spell(ratio)
    yield "Peak memory at 100M rows, MiB", rounds.describe("Ours", peak_memory), "", ""
    yield rounds.row(STEADINESS, Trial.steadiness, "No engine")


def upserts(measure: Measure, _: Program) -> Iterator[Row]:
    reading = ["upsert-counters", "--target=ft", "--set=ft.upsert=read"]
    rounds = measure(on(["ft", "innodb"], "upsert-counters") | {"Read-first": reading})
    rounds.need_equal_contents(*rounds.trials)
    for peer in ["Read-first", "InnoDB"]:
        yield rounds.row("`upsert-counters`, blind upserts a second, drain included", drained, peer)


def rollup(measure: Measure, _: Program) -> Iterator[Row]:
    words = ["rollup-hid-mid-id", "--set=threads=8", "--set=durability=commit"]
    rounds = measure(on(["ft", "innodb"], *words))
    rounds.need_equal_contents(*rounds.trials)
    yield rounds.row("`rollup-hid-mid-id`, eight threads, synced commits a second", drained, "InnoDB")


def load(measure: Measure, _: Program) -> Iterator[Row]:
    words = ["ssb-words", "--set=indexes=during"]
    alone = [*words, "--target=ft", "--set=ft.loader_threads=1"]
    rounds = measure(on(["ft", "innodb"], *words) | {"One thread": alone})
    rounds.need_equal_contents(*rounds.trials)
    for peer in ["InnoDB", "One thread"]:
        yield rounds.row("`ssb-words` with four indexes, rows loaded a second", drained, peer)


def video(measure: Measure, _: Program) -> Iterator[Row]:
    rounds = measure(on(["ft", "innodb"], "video"))
    yield rounds.row(
        "`video` test 4, whole rows by date, ms",
        lambda trial: 1000 * trial.phase("4 rows by date")["seconds"],
        "InnoDB",
    )


def others(measure: Measure, _: Program) -> Iterator[Row]:
    text_keys = str(Path(__file__).with_name("text-keys.toml"))
    for profile, figures in [
        ("iibench-2023", {"inserts beside a reader, drain included": drained}),
        ("ycsb-a", {"half reads, half updates": rate_of("run")}),
        ("ycsb-c", {"reads": rate_of("run")}),
        ("ycsb-e", {"short scans": rate_of("run")}),
        (text_keys, {"checked inserts, drain included": drained, "point reads": rate_of("get"),
                     "ranges": rate_of("range"), "rows scanned": rate_of("scan")}),
    ]:
        rounds = measure(on(["ft", "rocksdb"], profile))
        rounds.need_equal_contents(*rounds.trials)
        for title, figure in figures.items():
            yield rounds.row(f"`{Path(profile).stem}`, {title}, a second", figure, "RocksDB")


PARTS = {part.__name__: part for part in [reference, reads, small, large, upserts, rollup, load, video, others]}


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/benchmark", description=__doc__,
                                     epilog="`served`, `published` and `goals` are commands of their own.")
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"{', '.join(PARTS)} or loops; by default all")
    parser.add_argument("--rounds", type=int, default=3, choices=range(1, 21), metavar="N", help="3 by default")
    parser.add_argument("--build", type=Path, required=True, help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    chosen = arguments.parts or [*PARTS, "loops"]
    if unknown := set(chosen) - {*PARTS, "loops"}:
        parser.error(f"there is no part {min(unknown)!r}")

    if tabled := [PARTS[name] for name in chosen if name in PARTS]:
        with tempfile.TemporaryDirectory(prefix="fernbench-benchmark-") as folder:
            program = Program(arguments.build / "fernbench", Path(folder))
            print("| Measure | Ours | Against | Ratio |\n|---|---|---|---|", flush=True)
            for part in tabled:
                for row in part(lambda commands: Rounds(program, arguments.rounds, commands), program):
                    print(f"| {' | '.join(row)} |", flush=True)
            print(f"\n{program.machine}\n", flush=True)
    if "loops" in chosen:
        subprocess.run([arguments.build / "benchmarks/fernbench_engine_benchmark"], check=True)


if __name__ == "__main__":
    try:
        main()
    except KeyboardInterrupt:
        sys.exit(130)
