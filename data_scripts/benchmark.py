"""Time this package beside its peers, and record the results in book/results.

Run it on an idle machine: anything else that runs can swing a timing severalfold.
It needs the test extra, Extended Yale B, Chromium, and a clone with its history.
"""

import argparse
import sys
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from subprocess import CalledProcessError

import pandas as pd
from recording.cache import write_whole
from recording.measure import hardware
from recording.sets import find_sets
from speed import costs, interfaces, races, release
from threadpoolctl import threadpool_info
from tqdm import tqdm

from freqface._support.checks import check_choice

RESULTS = Path(__file__).resolve().parents[1] / "book" / "results"


def machine() -> str:
    """The hardware, and the routines that BLAS picked for it, which can halve or double a time."""
    pools = [pool for pool in threadpool_info() if pool["user_api"] == "blas"]
    blas = max(pools, key=lambda pool: "numpy" in pool["filepath"])  # OpenCV brings its own
    return f"{hardware()}, {blas['internal_api']} {blas.get('architecture', '')}".strip()


def find_yale(folder: Path | None) -> Path:
    sources = find_sets(folder)
    if "yaleb" not in sources:
        raise FileNotFoundError(
            "Extended Yale B is not at hand. Run python data_scripts/download.py yaleb, "
            "or name the folder that holds it with --data."
        )
    return Path(sources["yaleb"])


def record(names: list[str], data: Path | None, out: Path, dlib: Path | None = None) -> None:
    tables: dict[str, Callable[[], Iterator[races.Row]]] = {
        "timings": lambda: races.timings(find_yale(data), dlib),
        "saving": races.saving,
        "costs": costs.method_costs,
        "growth": costs.growth,
        "local_growth": costs.local_growth,
        "waits": lambda: interfaces.waits(find_yale(data)),
        "against_release": release.against_release,
    }
    for name in names:
        check_choice("table", name, tables)
    for name in names or tables:
        table = pd.DataFrame(list(tqdm(tables[name](), desc=name, unit="row", disable=None)))
        print(table.to_string(index=False, float_format="{:.4g}".format), flush=True)
        table = table.assign(hardware=machine(), command=f"python data_scripts/benchmark.py {name}")
        text = table.to_csv(index=False, float_format="%.5g", lineterminator="\n")
        write_whole(out / f"{name}.csv", partial(Path.write_text, data=text, encoding="utf-8"))
        if "no_worse" in table and not table.dropna(subset="target")["no_worse"].all():
            raise ValueError("A race with a target was won at the cost of accuracy: see no_worse.")


def main(argv: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("tables", nargs="*", metavar="TABLE", help="such as timings or waits (default: all)")
    add("--data", type=Path, metavar="FOLDER", help="holds Yale B, if it was not downloaded")
    add("--dlib", type=Path, metavar="FOLDER", help="holds dlib's model files, to race its ResNet")
    add("--out", type=Path, default=RESULTS, help="default: book/results")
    args = parser.parse_args(argv)
    try:
        record(args.tables, args.data, args.out, args.dlib)
    except (ValueError, OSError, ImportError, CalledProcessError) as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
