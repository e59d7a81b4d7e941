"""Name the faces in new photos, from a folder of known people."""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

import freqface as ff
from freqface.cli.output import print_csv, say

if TYPE_CHECKING:
    import pandas as pd


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("known", help="a folder with a subfolder of pictures for each person, cropped or not")
    add("photos", nargs="+", metavar="photo", help="a new photo, or a folder of them")
    add(
        "--false-accept",
        type=parse_share,
        default=0.05,
        metavar="SHARE",
        help="of strangers to let in, from 0.01 to 0.5 (default: 0.05)",
    )
    add("--format", choices=["table", "csv"], default="table", help="(default: table)")
    add("--draw", type=Path, metavar="FOLDER", help="write copies with boxes and names there")
    add("--pattern", metavar="REGEX", help='take the people from the file names, as by "(.+)_"')


def parse_share(text: str) -> float:
    """Read "0.05" or "5%"."""
    try:
        return float(text[:-1]) / 100 if text.endswith("%") else float(text)
    except ValueError:
        raise argparse.ArgumentTypeError(f"expected a share, such as 0.05, got {text!r}") from None


def run(args: argparse.Namespace) -> int:
    """Print a row for each face. The status is 1 if a photo gave none."""
    from freqface.identification.reading import list_photos

    photos = list(dict(list_photos(args.photos)))
    if not any(Path(photo).expanduser().exists() for photo in photos):
        raise FileNotFoundError(f"There is no photo at {photos[0]}.")
    folder = args.draw and args.draw.expanduser()
    if folder:
        _check_folder(folder, Path(args.known).expanduser())

    identifier = ff.Identifier(args.false_accept).fit(args.known, pattern=args.pattern)
    faces = identifier.identify(photos)
    if args.format == "csv":
        print_csv(faces.round(3))
    elif len(faces):
        print(_as_table(faces))
        print(f"A name needs a score above {identifier.threshold_:.3f}.")
    if folder and len(faces):
        _draw(faces, folder)
    return 0 if faces["photo"].nunique() == len(photos) else 1


def _check_folder(folder: Path, known: Path) -> None:
    if folder.resolve().is_relative_to(known.resolve()):
        raise ValueError(
            f"{folder} lies within {known}, so the copies would count as known photos. "
            "Name a folder outside it."
        )
    if folder.exists() and not folder.is_dir():
        raise ValueError(f"{folder} is a file. --draw needs a folder.")


def _as_table(faces: pd.DataFrame) -> str:
    from freqface.identification.drawing import UNKNOWN

    table = faces[["photo", "person", "score"]].replace({"person": {"": UNKNOWN}})
    boxes = faces[["left", "top", "right", "bottom"]].astype(str)
    table["box"] = boxes.agg(",".join, axis=1)
    table["runner-up"] = faces["runner_up_1"] + faces["runner_up_1_score"].map(" ({:.3f})".format)
    return table.to_string(index=False, float_format="{:.3f}".format)


def _draw(faces: pd.DataFrame, folder: Path) -> None:
    from freqface.identification.drawing import draw_names, save_copy

    folder.mkdir(parents=True, exist_ok=True)
    for photo, rows in faces.groupby("photo", sort=False):
        say(f"Wrote {save_copy(draw_names(str(photo), rows), str(photo), folder)}")
