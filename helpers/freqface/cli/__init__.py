"""The `freqface` command.

Each subcommand is a module with `add_arguments(parser)` and `run(args)`, whose docstring is its
help. So that --help is instant, it uses the names of `freqface`, which load when first used, and
imports anything else inside a function.
"""

import io
import sys
import warnings

from freqface.cli import crop, evaluate, identify
from freqface.cli.arguments import Parser
from freqface.cli.output import say

COMMANDS = {"crop": crop, "evaluate": evaluate, "identify": identify}


def make_parser() -> Parser:
    """Describe the arguments of every subcommand."""
    parser = Parser(prog="freqface", description="Face recognition with the DCT and kernels.")
    commands = parser.add_subparsers(required=True, metavar="{" + ",".join(COMMANDS) + "}")
    for name, module in COMMANDS.items():
        command = commands.add_parser(name, help=module.__doc__, description=module.__doc__)
        module.add_arguments(command)
        command.set_defaults(run=module.run)
    return parser


def main(argv: list[str] | None = None) -> int:
    """Run the command, and return its exit status."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A name that the terminal cannot show is escaped, as it already is on standard error.
        sys.stdout.reconfigure(errors="backslashreplace")
    args = make_parser().parse_args(argv)
    try:
        with warnings.catch_warnings():
            warnings.showwarning = lambda message, *_, **__: say(message)
            return args.run(args) or 0
    except (ValueError, OSError, MemoryError, ImportError) as error:
        say(error)
        return 2
    except KeyboardInterrupt:
        return 130
