"""Prints the like-for-like table of docs/performance.md: our engine and InnoDB, both through a socket."""

import sys
from collections.abc import Iterator
from functools import partial

from compare import REFERENCE
from races import Figure, Part, Row, Track, Values, is_statement, pace_of, print_table, spell_gain
from sysbench_servers import THREADS, MariaDb, Ours

PAIR = ["ft-sql", "innodb"]
SYSBENCH_ROWS = 1_000_000
BLIND_ROLLUP = ("rollup-hid-mid-id", "--set=ft.upsert=blind")


def row_of(title: str, ours: Values, theirs: Values) -> Row:
    return [title, str(ours), str(theirs), spell_gain(ours.gain_over(theirs))]


def writes(title: str, words: tuple[str, ...], track: Track) -> Iterator[Row]:
    race = track.race(PAIR, *words, *REFERENCE)
    drained = Figure(title, lambda trial: trial["drained_rows_per_second"])
    yield row_of(f"{title} a second, drain included", *(race.values(target, drained) for target in PAIR))


def statements(words: tuple[str, ...], track: Track) -> Iterator[Row]:
    race = track.race(PAIR, *words, *REFERENCE)
    for figure in map(pace_of, filter(is_statement, race.phases())):
        yield row_of(f"`{words[0]}`, {figure.title}", *(race.values(target, figure) for target in PAIR))


def sysbench(script: str, track: Track) -> Iterator[Row]:
    folder, rows = track.program.folder, track.rows or SYSBENCH_ROWS
    ours, theirs = Values([]), Values([])
    turns = [
        (Ours(folder / "serve", rows, track.program, REFERENCE), ours),
        (MariaDb(folder / "mariadb", rows, track.program, REFERENCE), theirs),
    ]
    for number in range(track.rounds):
        for server, values in reversed(turns) if number % 2 else turns:
            print(f"round {number + 1}: {script} on {server.folder.name}", file=sys.stderr, flush=True)
            values.rounds.append(server.measure(script, track.seconds))
    yield row_of(f"sysbench `{script}`, {THREADS} threads, transactions a second", ours, theirs)


PARTS: dict[str, Part] = {
    "iibench": partial(writes, "`iibench`, inserts", ("iibench", "--rows=2M")),
    "rollup-blind": partial(writes, "`rollup-hid-mid-id`, blind upserts, transactions", BLIND_ROLLUP),
    "rollup-reading": partial(
        writes,
        "`rollup-hid-mid-id`, reading upserts, transactions",
        ("rollup-hid-mid-id", "--set=ft.upsert=read"),
    ),
    **{
        script: partial(sysbench, script)
        for script in ["oltp_insert", "oltp_write_only", "oltp_point_select", "oltp_read_write"]
    },
    "rollup-queries": partial(statements, BLIND_ROLLUP),
    "rollup-id-queries": partial(statements, ("rollup-id-hid-mid",)),
    "ontime": partial(statements, ("ontime",)),
    "video": partial(statements, ("video",)),
}

if __name__ == "__main__":
    print_table("served", __doc__, ["Through the socket", "Ours", "InnoDB", "Ratio"], PARTS, rounds=3)
