"""Prints the ratios of docs/published.md, for `ft` and for `ft-sql`. Rates leave the drain out."""

from collections.abc import Iterator
from functools import partial

from races import Figure, Json, Part, Race, Row, Track, pace_of, phase_of, print_table, spell_gain

OURS = ["ft", "ft-sql"]
INNODB = ["innodb"]
COMPRESSING = ["innodb", "archive", "innodb-compressed"]


def rate_of_group(phase: str, name: str, trial: Json) -> float | None:
    groups = [group for group in phase_of(trial, phase).get("groups", []) if group["name"] == name]
    return groups[0]["rows"] / (groups[0]["end"] - groups[0]["start"]) if groups else None


def size_of_table(phase: str, table: str, trial: Json) -> float:
    parts = phase_of(trial, phase).get("sizes", [])
    return float(sum(part["bytes"] for part in parts if part["table"] == table))


def figures_of(race: Race) -> Iterator[Figure]:
    for phase in race.phases():
        name = phase["name"]
        yield pace_of(phase)
        for group in phase["groups"][1:]:
            if group["answer"] is None:
                yield Figure(
                    f"{name}: {group['name']}, a second", partial(rate_of_group, name, group["name"])
                )
    for phase in race.phases():  # Each table, as soon as there are several.
        if len(tables := sorted({part["table"] for part in phase["sizes"] if part["bytes"]})) > 1:
            for table in tables:
                yield Figure(f"bytes of {table}", partial(size_of_table, phase["name"], table), is_cost=True)
            break
    yield Figure("bytes on disk", lambda trial: trial["disk_bytes"], is_cost=True)


def ratios(peers: list[str], words: list[str], track: Track) -> Iterator[Row]:
    race = track.race([*OURS, *peers], *words)
    for figure in figures_of(race):
        for peer in peers:
            theirs = race.values(peer, figure)
            gains = [spell_gain(race.values(target, figure).gain_over(theirs)) for target in OURS]
            yield [f"`{' '.join(words)}`", figure.title, peer, str(theirs), *gains]


def part(peers: list[str], *words: str) -> Part:
    return partial(ratios, peers, list(words))


PARTS: dict[str, Part] = {
    "iibench-contest": part(["innodb", "myisam-partitioned"], "iibench-contest", "--rows=1M"),
    **{name: part(INNODB, name) for name in ["iibench-2023", "iibench-delete"]},
    **{
        f"{name}-reading": part(INNODB, name, "--set=ft.upsert=read")
        for name in ["rollup", "rollup-hid-mid-id"]
    },
    **{name: part(COMPRESSING, name) for name in ["ssb-words", "ssb-phrase"]},
    "ssb-words-during": part(INNODB, "ssb-words", "--set=indexes=during"),
    "ssb-words-after": part(INNODB, "ssb-words", "--set=indexes=after"),
    "ssb-phrase-during": part(["innodb", "innodb-compressed"], "ssb-phrase", "--set=indexes=during"),
    "ontime": part(INNODB, "ontime"),
    "video": part(["innodb", "myisam", "myisam-fixed", "aria"], "video"),
    **{name: part(INNODB, name) for name in ["oltp-read-only", "oltp-read-write"]},
    **{f"ycsb-{letter}": part(INNODB, f"ycsb-{letter}") for letter in "abcdef"},
}

if __name__ == "__main__":
    heads = ["`fernbench run ...`", "Figure", "Against", "Its figure", "`ft`", "`ft-sql`"]
    print_table("published", __doc__, heads, PARTS, rounds=1)
