"""Download open face sets, so that load_faces("yaleb") and load_faces("cmu") find them."""

import sys

from freqface.cli.arguments import Parser
from freqface.data import download
from freqface.data.sets.sources import LICENSED, OPEN


def main(argv: list[str] | None = None) -> int:
    parser = Parser(description=__doc__, epilog="Set FREQFACE_CACHE to choose where they are kept.")
    parser.add_argument(
        "sets",
        nargs="*",
        default=list(OPEN),
        help=f"{', '.join(OPEN)} (default: both); for {', '.join(LICENSED)}, says where to apply",
    )
    status = 0
    for name in parser.parse_args(argv).sets:
        try:
            print(f"{name}: {download(name.lower())}\n  {OPEN[name.lower()].terms}")
        except (ValueError, OSError) as error:
            print(error, file=sys.stderr)
            status = 2
        except KeyboardInterrupt:
            return 130
    return status


if __name__ == "__main__":
    sys.exit(main())
