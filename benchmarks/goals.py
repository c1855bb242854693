"""Prints the engine's figures beside its goals. RocksDB has whichever set-up is best on each figure."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from compare import REFERENCE, drained, peak_memory, rate_of, spell
from races import Part, Row, Track, arguments_of, parser_for, print_parts
from rivals import (
    Entrant,
    Figure,
    best_of,
    name_of,
    need_equal_contents,
    race_rivals,
    rocksdb_entrants,
    take_turns,
    version_of,
)
from trials import Trial

HEADS = ["Measure", "Ours", "Against", "Result", "Goal"]
INTERVAL_SECONDS = 10
LEAST_STEADY_SECONDS = 4  # Its second half then has two whole seconds.
BEST_ROCKSDB_AT_IIBENCH = 11  # Against an earlier one, a ratio proves nothing about the goal.
Rates = dict[str, tuple[Figure, float]]  # By title, each with its goal.


def at_least(goal: float, result: float) -> Row:
    """In bold if it misses the goal."""
    return [spell(result) if result >= goal else f"**{spell(result)}**", f"≥ {goal:g}"]


def at_most(goal: float, result: float) -> Row:
    return [spell(result) if result <= goal else f"**{spell(result)}**", f"≤ {goal:g}"]


def ratio_row(title: str, figure: Figure, ours: Entrant, other: Entrant, name: str, goal: float) -> Row:
    ratio = ours.median(figure) / other.median(figure)
    return [title, str(ours.values(figure)), f"{name}: {other.values(figure)}", *at_least(goal, ratio)]


def sized(track: Track, profile: str, rows: int | None = None) -> list[str]:
    """A profile's command. Without `rows`, it has its own size."""
    rows = track.rows or rows
    return [profile, *([f"--rows={rows}"] if rows else []), *REFERENCE]


def on(target: str, track: Track, *words: str) -> Entrant:
    return Entrant(track.program, [*words, f"--target={target}"])


def against_rocksdb(
    second: Path | None, profile: str, rows: int | None, rates: Rates, track: Track
) -> Iterator[Row]:
    words = sized(track, profile, rows)
    ours = on("ft", track, *words)
    figures = [rate for rate, _ in rates.values()]
    entrants = rocksdb_entrants(track, second, words)
    rivals = race_rivals(ours, entrants, figures, track.rounds)
    newest = max(int(version_of(entrant).split(".")[0]) for entrant in entrants)
    for title, (rate, goal) in rates.items():
        best = best_of(rivals, rate)
        row = ratio_row(f"`{Path(profile).stem}`, {title}", rate, ours, best, name_of(best), goal)
        if profile == "iibench" and newest < BEST_ROCKSDB_AT_IIBENCH:
            row[2] += f"; not the best RocksDB, which is {BEST_ROCKSDB_AT_IIBENCH}"
            row[3] = f"**not judged** ({row[3].strip('*')} against this one)"
        yield row


def steadiness(track: Track) -> Iterator[Row]:
    words = ["iibench", f"--duration={max(track.seconds, LEAST_STEADY_SECONDS)}s", *REFERENCE]
    ours, idle = on("ft", track, *words), on("null", track, *words)
    take_turns([ours, idle], range(track.rounds))
    yield ratio_row("`iibench`, slowest ÷ median second", Trial.steadiness, ours, idle, "No engine", 0.92)


def killed(track: Track, *words: str) -> Entrant:
    """The profile lasts over two intervals."""
    size = [f"--rows={track.rows}"] if track.rows else []
    interval = f"--set=ft.checkpoint_interval={INTERVAL_SECONDS}s"
    return on("ft", track, "checkpoints", *size, interval, "--recovery", *words)


def recovery_seconds(trial: Trial) -> float:
    return float(trial.figures["recovery_seconds"])


def recovery_cell(ours: Entrant) -> str:
    """A kill that came with less log than the peak was not at the worst moment."""
    share = min(trial.figures["recovery"]["share_of_peak"] or 0 for trial in ours.trials)
    return f"{ours.values(recovery_seconds)}, with {share:.0%} or more of the peak log"


def recovery(track: Track) -> Iterator[Row]:
    ours = killed(track)
    take_turns([ours], range(track.rounds))
    result = at_most(0.4, ours.median(recovery_seconds) / INTERVAL_SECONDS)
    yield ["`checkpoints`, recovery, s", recovery_cell(ours), f"The interval: {INTERVAL_SECONDS}", *result]


def recovery_target(track: Track) -> Iterator[Row]:
    ours = killed(track, "--set=ft.recovery_target=1s")
    free = Entrant(track.program, [word for word in killed(track).words if word != "--recovery"])
    take_turns([ours, free], range(track.rounds))
    title = "`checkpoints` with `ft.recovery_target=1s`"
    yield [f"{title}, recovery, s", recovery_cell(ours), "", *at_most(1.5, ours.median(recovery_seconds))]
    yield ratio_row(f"{title}, inserts a second, drain included", drained, ours, free, "No target", 0.8)


def build_rate(trial: Trial) -> float:
    build = trial.phase("index")
    return float(trial.figures["rows"] / (build["seconds"] + (build["drain_seconds"] or 0)))


def index_build(track: Track) -> Iterator[Row]:
    for profile in ["ssb-words", "iibench"]:
        words = [*sized(track, profile), "--set=indexes=after"]
        ours, innodb = on("ft", track, *words), on("innodb", track, *words)
        take_turns([ours, innodb], range(track.rounds))
        need_equal_contents([ours, innodb])
        title = f"`{profile}`, rows indexed a second after the load, drain included"
        yield ratio_row(title, build_rate, ours, innodb, "InnoDB", 1.5)


def billion(track: Track) -> Iterator[Row]:
    ours = on("ft", track, *sized(track, "iibench", 10**9))
    ours.run()
    (trial,) = ours.trials
    title = f"`iibench` at {trial.figures['rows']:,} rows"
    first, last = trial.rate_between(0, 0.1), trial.rate_between(0.9, 1)
    against = f"The first tenth: {spell(first)}"
    yield [f"{title}, inserts a second in the last tenth", spell(last), against, *at_least(0.5, last / first)]
    yield [f"{title}, peak memory, MiB", spell(peak_memory(trial)), "", *at_most(256, peak_memory(trial))]


def all_parts(second: Path | None) -> dict[str, Part]:
    race = partial(against_rocksdb, second)
    keys: Rates = {
        "checked inserts a second, drain included": (drained, 4),
        "point reads a second": (rate_of("get"), 1.2),
        "ranges a second": (rate_of("range"), 1.2),
    }
    ycsb: Rates = {"operations a second": (rate_of("run"), 1.5)}
    return {
        "iibench": partial(race, "iibench", 10**7, {"inserts a second, drain included": (drained, 9)}),
        **{
            name: partial(race, str(Path(__file__).with_name(f"{name}.toml")), None, keys)
            for name in ["text-keys", "uuid-keys", "url-keys"]
        },
        **{name: partial(race, name, None, ycsb) for name in ["ycsb-a", "ycsb-c", "ycsb-e"]},
        "steadiness": steadiness,
        "recovery": recovery,
        "recovery-target": recovery_target,
        "index-build": index_build,
        "billion": billion,
    }


def main() -> None:
    names = list(all_parts(None))
    about = f"{', '.join(names)}; by default all but billion, which runs once and needs 40 GB of disk"
    parser = parser_for("goals", __doc__, about, rounds=3, seconds=60)
    parser.add_argument(
        "--second-program",
        type=Path,
        metavar="PROGRAM",
        help="a fernbench that is built with another RocksDB, whose set-ups then compete too",
    )
    arguments = arguments_of(parser, names)
    if arguments.second_program and not arguments.second_program.is_file():
        parser.error(f"there is no program {arguments.second_program}")
    parts = all_parts(arguments.second_program)
    chosen = arguments.parts or [name for name in names if name != "billion"]
    print_parts(arguments, HEADS, {name: parts[name] for name in chosen})


if __name__ == "__main__":
    main()
