"""Print each method's accuracy on a face set, with a 95 percent interval."""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING, Any

import freqface as ff
from freqface.cli.arguments import parse_setting, parse_size
from freqface.cli.output import as_csv, print_csv

if TYPE_CHECKING:
    import pandas as pd

PLOTS = {
    "sizes": "accuracy against training size",
    "cmc": "the cumulative match curves",
    "roc": "the ROC curves of verification",
}
PLOT_SUFFIXES = (".pdf", ".png", ".svg")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Describe the subcommand's arguments."""
    many: dict[str, Any] = {"nargs": "+", "action": "extend"}
    add = parser.add_argument_group("faces").add_argument
    add("source", help="orl, or a folder, archive, path,label list, .mat or .npz file")
    add("--size", type=parse_size, metavar="HxW", help="resize to this height and width")
    add("--tight", action="store_true", help="crop AR and FERET as the second paper does")
    add("--pattern", metavar="REGEX", help='find the person in each file name, as in "(.+)_"')
    add("--keep-copies", action="store_true", help="keep pictures that repeat another")

    add = parser.add_argument_group("experiment").add_argument
    add("--method", **many, metavar="NAME", help="such as dct-kda (the default) or eigenfaces")
    add(
        "--set",
        **many,
        type=parse_setting,
        default=[],
        metavar="NAME=VALUE",
        help="set a parameter in every method that has it, such as n_rings=12",
    )
    add(
        "--protocol",
        **many,
        help="first:K, random:K, kfold:K, loo or a published one; K may be 2,4 or 1-5 "
        "(default: the set's own train and test split, or else first:5)",
    )
    add("--repeats", type=int, metavar="N", help="of random:K (default: 10) and kfold:K (1)")
    add("--seed", type=int, default=0, metavar="N", help="of those two (default: 0)")
    add("--jobs", type=int, metavar="N", help="splits to fit at once; -1 uses every core")

    add = parser.add_argument_group("results").add_argument
    add("--by", **many, metavar="CONDITION", help="break results down, such as by subset or pose")
    add("--baseline", metavar="NAME", help="test every other method against this one")
    formats = ["table", "csv", "markdown", "latex"]
    add("--format", choices=formats, default="table", help="(default: table)")
    add("--mistakes", action="store_true", help="list the wrong answers in place of the accuracies")
    add("--answers", type=Path, metavar="FILE", help="save every answer in a .csv file")
    for name, what in PLOTS.items():
        add(f"--plot-{name}", type=Path, metavar="FILE", help=f"draw {what} (.pdf, .png or .svg)")


def run(args: argparse.Namespace) -> None:
    """Print the table that the arguments ask for, and save the files."""
    from freqface.evaluation.screening import check_conditions

    plots = {name: path for name in PLOTS if (path := getattr(args, f"plot_{name}"))}
    _check_outputs(args, plots)
    plotters = _load_plotters() if plots else {}
    names = [*(args.method or ["dct-kda"]), *([args.baseline] if args.baseline else [])]
    models = _make_models(names, args.set)
    faces = ff.load_faces(
        args.source, args.size, tight=args.tight, pattern=args.pattern, keep_copies=args.keep_copies
    )
    check_conditions(faces, args.by or [])
    answers = ff.predictions(
        models,
        faces,
        args.protocol,
        scores="cmc" in plots or "roc" in plots,
        repeats=args.repeats,
        seed=args.seed,
        keep_copies=True,  # loading has left them out, unless it was told not to
        n_jobs=args.jobs,
    )
    table = ff.summarize(answers, args.by, args.baseline)
    rows = answers.drop(columns="impostors", errors="ignore")
    if args.answers:
        args.answers.write_text(as_csv(rows), encoding="utf-8", errors="backslashreplace")
    mistakes = rows[~rows["correct"]].drop(columns="correct")
    _print(mistakes if args.mistakes else table, args.format)
    for name, path in plots.items():
        plotters[name](table if name == "sizes" else answers).figure.savefig(path, dpi=300)


def _check_outputs(args: argparse.Namespace, plots: dict[str, Path]) -> None:
    """Refuse what could not be written, before the work and not after it."""
    from freqface.evaluation.protocols import expand_sizes, training_size

    if args.mistakes and args.format in ("markdown", "latex"):
        raise ValueError("--mistakes is printed as a table or as csv. Choose one with --format.")
    if "sizes" in plots:
        sizes = {training_size(one) for name in args.protocol or [] for one in expand_sizes(name)}
        if len(sizes) < 2:
            raise ValueError("--plot-sizes needs several sizes, as in --protocol random:1-5.")
    wanted: list[tuple[Path, tuple[str, ...]]] = [(path, PLOT_SUFFIXES) for path in plots.values()]
    if args.answers:
        wanted.append((args.answers, (".csv",)))
    source, taken = Path(args.source).expanduser().resolve(), set()
    for path, suffixes in wanted:
        if path.suffix.lower() not in suffixes:
            raise ValueError(f"The name {path} must end in {' or '.join(suffixes)}.")
        if not path.parent.is_dir():
            raise ValueError(f"{path} cannot be written: there is no folder {path.parent}.")
        if path.resolve() == source or path.resolve() in taken:
            raise ValueError(f"{path} is named twice, so it would be overwritten. Choose another.")
        taken.add(path.resolve())


def _load_plotters() -> dict[str, Any]:
    from freqface.display import plot_cmc, plot_roc, plot_sizes

    return {"sizes": plot_sizes, "cmc": plot_cmc, "roc": plot_roc}


def _print(table: pd.DataFrame, style: str) -> None:
    if style == "csv":
        print_csv(table)
    elif style != "table":
        print(ff.format_table(table, style))
    elif table.empty:
        print("No mistakes.")
    else:
        cells = table.astype(object).map(_cell)
        for name in {"p_value", "p_holm"} & set(table):
            cells[name] = cells[name].replace("0.000", "<0.001")
        print(cells.to_string(index=False))


def _cell(value: Any) -> str:
    import pandas as pd

    return "" if pd.isna(value) else f"{value:.3f}" if isinstance(value, float) else str(value)


def _make_models(names: list[str], settings: list[tuple[str, Any]]) -> dict[str, Any]:
    """Make the named methods, and apply each setting to those that have its parameter."""
    from freqface._support.checks import check_choice

    models = {name: ff.make_method(name) for name in names}
    bare = sorted({name for model in models.values() for name in model.step_parameters()})
    for name, value in settings:
        takers = [model for model in models.values() if _has_parameter(model, name)]
        if not takers:
            check_choice("parameter", name, bare)
        for model in takers:
            model.set_params(**{name: value})
    return models


def _has_parameter(model: Any, name: str) -> bool:
    """A name is either full, as in dct__n_rings, or bare, as in n_rings."""
    return name in (model.get_params() if "__" in name else model.step_parameters())
