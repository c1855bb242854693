"""Runs commands in alternating rounds, and finds the set-up of RocksDB that is best on a figure."""

import statistics
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from races import Track, Values
from trials import Program, Trial

Figure = Callable[[Trial], float]
SETUPS = ["balanced", "write"]
# Over a phase this long, noise seldom takes the best set-up below this share of another's rate.
LONG_SECONDS = 60
HOPELESS = 2 / 3


@dataclass
class Entrant:
    """A command, and its trial in each round."""

    program: Program
    words: list[str]
    trials: list[Trial] = field(default_factory=list)

    def run(self) -> None:
        print(f"{self.program.path} run {' '.join(self.words)}", file=sys.stderr, flush=True)
        trial = self.program.run(*self.words)
        if (trial.figures["interference"] or {}).get("busy_machine"):
            print("Other work on the machine disturbed it.", file=sys.stderr, flush=True)
        self.trials.append(trial)

    def values(self, figure: Figure) -> Values:
        return Values([figure(trial) for trial in self.trials])

    def median(self, figure: Figure) -> float:
        return statistics.median(map(figure, self.trials))


def take_turns(entrants: Sequence[Entrant], rounds: range) -> None:
    for number in rounds:
        for entrant in reversed(entrants) if number % 2 else entrants:
            entrant.run()


def need_equal_contents(entrants: Sequence[Entrant]) -> None:
    tables = [trial.figures["tables"] for entrant in entrants for trial in entrant.trials]
    if any(one != tables[0] for one in tables):
        raise SystemExit(f"the targets of {entrants[0].words[0]} ended with different contents")


def rocksdb_entrants(track: Track, second: Path | None, words: list[str]) -> list[Entrant]:
    """Each set-up, in each program."""
    programs = [track.program]
    if second:
        programs.append(Program(second.absolute(), track.program.folder / "second"))
        programs[1].folder.mkdir(exist_ok=True)
    return [
        Entrant(program, [*words, "--target=rocksdb", f"--set=rocksdb.setup={setup}"])
        for program in programs
        for setup in SETUPS
    ]


def version_of(rocksdb: Entrant) -> str:
    return str(rocksdb.trials[0].figures["version"].split()[-1])


def name_of(rocksdb: Entrant) -> str:
    """As the library has read it back."""
    trial = rocksdb.trials[0].figures
    return f"RocksDB {version_of(rocksdb)}, `{trial['settings_in_effect']['rocksdb.setup']}`"


def best_of(rivals: Sequence[Entrant], rate: Figure) -> Entrant:
    return max(rivals, key=lambda rival: rival.median(rate))


def race_rivals(ours: Entrant, rivals: list[Entrant], rates: Sequence[Figure], rounds: int) -> list[Entrant]:
    """Returns the rivals that ran every round. A long one, hopeless on each rate, runs only the first."""
    take_turns([ours, *rivals], range(1))
    left = [
        rival
        for rival in rivals
        if rival.trials[0].figures["seconds"] < LONG_SECONDS
        or any(rival.median(rate) >= HOPELESS * best_of(rivals, rate).median(rate) for rate in rates)
    ]
    take_turns([ours, *left], range(1, rounds))
    need_equal_contents([ours, *rivals])
    return left
