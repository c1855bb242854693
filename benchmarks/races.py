"""Runs a profile on several targets in alternating rounds, and sets their figures side by side."""

import argparse
import json
import os
import statistics
import sys
import tempfile
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from compare import spell
from trials import Program

Json = dict[str, Any]
Row = list[str]


@dataclass(frozen=True)
class Figure:
    title: str
    of: Callable[[Json], float | None]  # Of a trial. None if the trial lacks it.
    is_cost: bool = False  # Less is better.


@dataclass
class Values:
    """One figure of one target, from each round."""

    rounds: list[float]
    is_cost: bool = False

    def __str__(self) -> str:
        if len(self.rounds) < 2:
            return "".join(map(spell, self.rounds))
        least, most = spell(min(self.rounds)), spell(max(self.rounds))
        return f"{spell(statistics.median(self.rounds))} ({least} to {most})"

    def gain_over(self, peer: "Values") -> float | None:
        """Above 1, this one was faster or smaller."""
        if not self.rounds or not peer.rounds:
            return None
        ratio = statistics.median(self.rounds) / statistics.median(peer.rounds)
        return 1 / ratio if self.is_cost else ratio


def spell_gain(gain: float | None, least: float = 1) -> str:
    """In bold if it is below `least`."""
    if gain is None:
        return ""
    return spell(gain) if gain >= least else f"**{spell(gain)}**"


def phase_of(trial: Json, name: str) -> Json:
    return next((phase for phase in trial["phases"] if phase["name"] == name), {})


def is_statement(phase: Json) -> bool:
    return phase["operations_per_second"] is None


def pace_of(phase: Json) -> Figure:
    """The time of a statement or an index build, and the rate of any other phase."""
    name = phase["name"]
    if is_statement(phase):
        return Figure(
            f"{name}, ms", lambda trial: 1000 * (phase_of(trial, name).get("seconds") or 0), is_cost=True
        )
    return Figure(f"{name}, a second", lambda trial: phase_of(trial, name).get("operations_per_second"))


@dataclass
class Race:
    """The program has checked that the targets' contents and answers are equal."""

    trials: list[Json]

    def finished(self, target: str) -> list[Json]:
        return [one for one in self.trials if one["target"] == target and one["status"] == "finished"]

    def phases(self) -> list[Json]:
        return [phase for phase in self.finished("ft-sql")[0]["phases"] if not phase["skipped"]]

    def values(self, target: str, figure: Figure) -> Values:
        return Values([value for one in self.finished(target) if (value := figure.of(one))], figure.is_cost)


@dataclass
class Track:
    program: Program
    rounds: int
    rows: int | None  # In place of each workload's own size.
    seconds: int
    races: dict[tuple[str, ...], Race] = field(default_factory=dict)

    def race(self, targets: list[str], *words: str) -> Race:
        """A command is run only once, however many rows ask for it."""
        size = [] if self.rows is None else [f"--rows={self.rows}"]
        own = [word for word in words if not (size and word.startswith("--rows="))]
        command = ("run", *own, *size, f"--target={','.join(targets)}", f"--repeat={self.rounds}")
        if command not in self.races:
            print(f"fernbench {' '.join(command)}", file=sys.stderr, flush=True)
            run = json.loads(self.program.call(*command, "--json"))
            self.program.machine = run["machine"]
            if any((one["interference"] or {}).get("busy_machine") for one in run["trials"]):
                print("Other work on the machine disturbed it.", file=sys.stderr, flush=True)
            self.races[command] = Race(run["trials"])
        return self.races[command]


Part = Callable[[Track], Iterator[Row]]


def print_row(cells: Iterable[str]) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


def parser_for(name: str, about: str, parts: str, rounds: int, seconds: int) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog=f"scripts/benchmark {name}", description=about)
    parser.add_argument("parts", nargs="*", metavar="PART", help=parts)
    parser.add_argument("--program", type=Path, required=True, help="a fernbench that is built already")
    parser.add_argument("--rounds", type=int, default=rounds, metavar="N", help=f"{rounds} by default")
    parser.add_argument("--rows", type=int, metavar="N", help="a size for all workloads, for a quick try")
    parser.add_argument(
        "--seconds",
        type=int,
        default=seconds,
        metavar="N",
        help=f"of each run that is sized by time; {seconds} by default",
    )
    return parser


def arguments_of(parser: argparse.ArgumentParser, parts: Iterable[str]) -> argparse.Namespace:
    arguments = parser.parse_intermixed_args()
    if unknown := set(arguments.parts) - set(parts):
        parser.error(f"there is no part {min(unknown)!r}")
    if min(arguments.rounds, arguments.seconds) < 1:
        parser.error("the rounds and the seconds must be at least 1")
    return arguments


def print_table(name: str, about: str, heads: Row, parts: Mapping[str, Part], rounds: int) -> None:
    """The whole of a command."""
    parser = parser_for(name, about, f"{', '.join(parts)}; by default all", rounds, seconds=20)
    arguments = arguments_of(parser, parts)
    print_parts(arguments, heads, {part: parts[part] for part in arguments.parts or parts})


def print_parts(arguments: argparse.Namespace, heads: Row, parts: Mapping[str, Part]) -> None:
    """A part that fails is reported, and the others go on."""
    failed = []
    # The servers of sysbench get the disk that trials have by default.
    scratch = os.environ.get("FERNBENCH_SCRATCH") or os.environ.get("TMPDIR") or "/var/tmp"
    with tempfile.TemporaryDirectory(prefix="fernbench-benchmark-", dir=scratch) as folder:
        program = Program(arguments.program.absolute(), Path(folder))
        track = Track(program, arguments.rounds, arguments.rows, arguments.seconds)
        print_row(heads)
        print("|---" * len(heads) + "|")
        for name, part in parts.items():
            try:
                for row in part(track):
                    print_row(row)
            except SystemExit as failure:
                print(failure, file=sys.stderr, flush=True)
                failed.append(name)
            except KeyboardInterrupt:
                sys.exit(130)
        print(f"\n{program.machine}")
    if failed:
        raise SystemExit(f"These parts failed: {', '.join(failed)}")
