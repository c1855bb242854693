"""Refuses an include that goes up a layer, or that takes a library out of its place.

Usage: layers.py [ROOT]. docs/architecture.md describes the layers.
"""

import re
import sys
from pathlib import Path

# From the bottom up. Each may include itself and those before it.
LAYERS: list[str] = [
    "engine/base/",
    "engine/ft/",
    "engine/schema/",
    "engine/table/",
    "engine/sql/",
    "engine/mysql/values/",
    "engine/mysql/syntax/",
    "engine/mysql/expression/",
    "engine/mysql/functions/",
    "engine/mysql/catalog/",
    "engine/mysql/transaction/",
    "engine/mysql/definition/",
    "engine/mysql/system/",
    "engine/mysql/query/",
    "engine/mysql/change/",
    "engine/mysql/session/",
    "engine/mysql/wire/",
    "harness/settings/",
    "harness/results/",
    "harness/import/",
    "harness/workload/",
    "harness/targets/api/",
    "harness/targets/process/",
    "harness/targets/ft/",
    "harness/targets/rocksdb/",
    "harness/targets/mysql/client/",
    "harness/targets/mysql/engines/",
    "harness/targets/mysql/",
    "harness/targets/ft_sql/",
    "harness/targets/",
    "harness/workspace/",
    "harness/replay/",
    "harness/inference/",
    "harness/plan/",
    "harness/trial/",
    "harness/worker/",
    "harness/run/",
    "harness/watch/",
    "harness/tuning/search/",
    "harness/tuning/space/",
    "harness/tuning/",
    "charts/figure/",
    "charts/views/",
    "charts/export/",
    "ui/model/",
    "ui/widgets/",
    "ui/data/",
    "ui/setup/",
    "ui/results/",
    "ui/shell/",
    "app/terminal/",
    "app/options/",
    "app/",
]

# These see less than all that is below them.
SEES_ONLY: dict[str, tuple[str, ...]] = {
    "charts/": ("charts/", "harness/results/", "engine/base/"),
    "harness/tuning/search/": ("harness/tuning/search/", "harness/results/", "engine/base/"),
    "harness/results/": ("harness/results/", "harness/settings/", "engine/base/"),
}

# A library's headers, and the only places that may include them.
LIBRARIES: dict[str, tuple[str, ...]] = {
    r"Q[A-Za-z].*": ("charts/", "ui/", "app/"),
    r"CLI/.*": ("app/",),
    r"cppconn/.*|mysql_.*": ("harness/targets/mysql/client/",),
    r"Eigen/.*": ("harness/tuning/search/",),
    r"rocksdb/.*": ("harness/targets/rocksdb/",),
    r"sqlite3\.h": ("engine/sql/", "harness/results/storage/"),
}

INCLUDE = re.compile(r'\s*#\s*include\s*([<"])(.*?)[>"]')


def layer_of(path: str) -> str | None:
    return next((layer for layer in LAYERS if path.startswith(layer)), None)


def fault_in(source: str, header: str, is_quoted: bool) -> str | None:
    own, other = layer_of(source), layer_of(header)
    if own is None:
        return "is in no layer"
    if ".." in header or (is_quoted and other is None and not header.endswith(".inc")):
        return f"includes {header}, which is not named by its layer's path"
    if other is not None:
        only = next((seen for part, seen in SEES_ONLY.items() if own.startswith(part)), ("",))
        allowed = LAYERS.index(other) <= LAYERS.index(own) and other.startswith(only)
        return None if allowed else f"includes {header}, which {own} may not see"
    for pattern, places in LIBRARIES.items():
        if re.fullmatch(pattern, header) and not source.startswith(places):
            return f"includes {header}, which belongs in {' or '.join(places)}"
    return None


def main() -> int:
    root = Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).resolve().parent.parent
    tops = sorted({layer.split("/")[0] for layer in LAYERS})
    faults = 0
    for path in sorted(path for top in tops for path in (root / top).rglob("*")):
        if path.suffix not in (".cpp", ".h"):
            continue
        source = path.relative_to(root).as_posix()
        for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1):
            found = INCLUDE.match(line)
            if found and (fault := fault_in(source, found[2], found[1] == '"')):
                print(f"{source}:{number}: {fault}", file=sys.stderr)
                faults += 1
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
