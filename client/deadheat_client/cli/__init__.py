"""The `deadheat` command. Each command imports only what it needs, so that the window opens quickly."""

import sys

from deadheat_protocol.errors import DeadHeatError


def main(argv: list[str] | None = None) -> int:
    try:
        return _run(sys.argv[1:] if argv is None else argv)
    except KeyboardInterrupt:
        print("deadheat: interrupted", file=sys.stderr)
        return 1


def _run(argv: list[str]) -> int:
    from deadheat_client.cli import arguments, terminal, windowed

    try:
        options = arguments.parse(argv)
        if windowed.is_wanted(options):
            return windowed.run(options)
        from deadheat_client.cli import account, printed

        (printed.COMMANDS | {"account": account.account})[options.command](options)
    except terminal.NobodyReadsError:
        return 1
    except DeadHeatError as error:
        terminal.tell(f"deadheat: {error}")
        return 2 if isinstance(error, arguments.UsageError) else 1
    return 0
