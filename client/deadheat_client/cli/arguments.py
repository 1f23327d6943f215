"""The commands and their options."""

import argparse
import difflib
import re
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, NoReturn, TypeVar, get_args

from deadheat_client.address import parse_address
from deadheat_client.cli.start_time import read_time, read_zone
from deadheat_client.cli.terminal import say
from deadheat_client.links import destination, milliseconds
from deadheat_protocol import CATALOG
from deadheat_protocol.bots import SKILLS
from deadheat_protocol.catalog import traits_of
from deadheat_protocol.errors import DeadHeatError
from deadheat_protocol.features.accounts import clean_account_code
from deadheat_protocol.features.tournaments import (
    DEFAULT_FIRST_TO,
    DEFAULT_PAUSE_S,
    DEFAULT_ROUNDS,
    MAX_ENTRANTS,
    MAX_FIRST_TO,
    MAX_GAMES,
    MAX_PAUSE_S,
    MAX_ROUNDS,
    Format,
    clean_title,
    clean_tournament_code,
)
from deadheat_protocol.languages import LANGUAGES, first_spoken
from deadheat_protocol.names import TextError, clean_code, clean_name

T = TypeVar("T")

_MAX_LAG_MS = 5000
_TIMED_GAMES = [game for game in CATALOG if traits_of(game).timed_ms]


class UsageError(DeadHeatError):
    """A mistake on the command line."""


def parse(argv: list[str]) -> argparse.Namespace:
    parser = _parser()
    if _names_only_a_replay(argv):
        argv = ["replay", *argv]
    options, extra = parser.parse_known_args(argv)
    if options.command == "watch" and not options.match and extra and not extra[0].startswith("-"):
        # Older versions of argparse miss an optional positional that comes after a flag.
        options.match = _match_id(extra.pop(0))
    if extra and extra[0].startswith("-"):
        raise UsageError(f"there is no option {extra[0]}; see deadheat {options.command or 'COMMAND'} --help")
    if extra:
        raise UsageError(f"'{extra[0]}' is not expected here; a name or a path with spaces needs quotes")
    if options.command in ("join", "daily", "watch", "bot"):
        try:
            _follow_link(options)
        except (argparse.ArgumentTypeError, TextError) as error:
            raise UsageError(f"that link leads nowhere: {error}") from error
    _check_together(options)
    return options


def _names_only_a_replay(argv: list[str]) -> bool:
    """Whether a replay file stands where the command would, as when a file manager opens it with this program."""
    values = {index + 1 for index, word in enumerate(argv) if word in ("--name", "--language", "--profile")}
    words = (word for index, word in enumerate(argv) if index not in values and not word.startswith("-"))
    return next(words, "").lower().endswith(".dhr")


def _follow_link(options: argparse.Namespace) -> None:
    """Take from a pasted link what the options leave unsaid. `join` watches what can only be watched."""
    place, command = destination(options.address), options.command
    if command == "bot" and place.page == "race":
        options.ghost = True
        return
    if any(vars(options).get(option) for option in ("match", "room", "tournament")):
        return
    if command != "watch" and place.page in ("play", "daily") and place.game:
        options.game = options.game or _game(place.game)
    if command == "daily" or vars(options).get("daily"):
        return
    if command == "bot":
        options.daily = place.page == "daily"
    elif command == "join" and place.page == "daily":
        options.command = "daily"
    elif command == "watch" or place.page in ("match", "tv"):
        vars(options).update({"json": False, "tv": False, "display": 0} | vars(options), command="watch")
        options.match = place.match and _match_id(place.match)
        options.tv |= place.page == "tv" and not options.json
    options.room = place.room and clean_code(place.room)
    options.tournament = place.tournament and clean_tournament_code(place.tournament)


def _check_together(options: argparse.Namespace) -> None:
    given = {name for name, value in vars(options).items() if value}
    if options.command == "watch" and len(given & {"match", "room", "tournament"}) > 1:
        raise UsageError("watch follows a MATCH, a --room or a --tournament; give only one of them")
    if options.command == "watch" and given >= {"tv", "json"}:
        raise UsageError("--tv needs a window and --json has none; give only one of them")
    if len(places := [f"--{name}" for name in ("room", "tournament", "daily", "ghost") if name in given]) > 1:
        raise UsageError(f"{' and '.join(places)} are different places to play; give only one of them")
    if options.command == "bot" and not given & {"game", "tournament"} and destination(options.address).page != "race":
        raise UsageError("a bot needs a --game or a --tournament (see deadheat bot --help)")
    if "timed" in given and options.game not in _TIMED_GAMES:
        raise UsageError(f"--timed is only for {', '.join(_TIMED_GAMES)}; leave it out")
    if options.command == "account":
        actions = [f"--{name}" for name in ("link", "recovery", "use", "remove", "export", "delete") if name in given]
        if len(actions) > 1:
            raise UsageError(f"{' and '.join(actions)} are different things to do; give only one of them")
        if "delete" in given and "yes" not in given:
            raise UsageError("--delete cannot be undone; add --yes if you mean it")
    if options.command == "tournament":
        unused = "first_to" if options.format == "heats" else "rounds"
        if unused in given:
            raise UsageError(f"--{unused.replace('_', '-')} is not for --format {options.format}; leave it out")
        if (options.repeat or options.zone) and not options.at:
            raise UsageError("--repeat and --zone need --at, the time at which it starts")
        if len(options.game) > MAX_GAMES:
            raise UsageError(f"a tournament takes at most {MAX_GAMES} of --game")


class _Parser(argparse.ArgumentParser):
    def __init__(self, **options: Any) -> None:
        super().__init__(allow_abbrev=False, **options)

    def error(self, message: str) -> NoReturn:
        raise UsageError(f"{message} (see {self.prog} --help)")


class _Version(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: Any) -> NoReturn:
        from importlib.metadata import version

        say(f"deadheat {version('deadheat')}")
        parser.exit()


def _parser() -> _Parser:
    root = _Parser(
        prog="deadheat",
        description="Reflex games in which the same clicks give the same result on any connection. "
        "With no command, it opens the menu.",
    )
    root.add_argument("--version", action=_Version, nargs=0, help="show the version and exit")
    _add_identity(root, default=None)
    commands = root.add_subparsers(dest="command", metavar="COMMAND")

    def command(name: str, purpose: str, *shared: Callable[[_Parser], None]) -> Callable[..., object]:
        parser = commands.add_parser(name, help=purpose, description=f"{purpose[0].upper()}{purpose[1:]}.")
        for add_shared in shared:
            add_shared(parser)
        # These defaults are suppressed, so that they do not undo the same options given before the command.
        _add_identity(parser, default=argparse.SUPPRESS)
        return parser.add_argument

    game: dict[str, Any] = {"type": _game, "metavar": "GAME", "help": ", ".join(CATALOG)}
    room: dict[str, Any] = {"type": _checked(clean_code), "metavar": "CODE"}
    tournament: dict[str, Any] = {"type": _checked(clean_tournament_code), "metavar": "CODE"}
    skill: dict[str, Any] = {"type": _skill, "default": "medium", "metavar": "|".join(SKILLS)}

    add = command("solo", "play alone, with no server")
    add("game", **game)
    add("--timed", action="store_true", help=f"play against the clock: for {', '.join(_TIMED_GAMES)}")

    command("host", "start a server for the LAN, and join it")

    add = command("join", "join a server", _add_address, _add_link)
    add("--game", **game | {"help": f"go straight into this game's queue: {game['help']}"})
    add("--room", **room, help="go straight into this room")
    add("--tournament", **tournament, help="enter this tournament")

    add = command("daily", "play a try at today's challenge", _add_address, _add_link)
    add("--game", **game | {"help": f"go straight into a try (default: show today's boards): {game['help']}"})

    add = command("watch", "watch a match, a room, a tournament, or else the best live match", _add_address, _add_json)
    add("match", nargs="?", type=_match_id, metavar="MATCH", help="a match's id, or the link to its report")
    add("--room", **room, help="watch this room")
    add("--tournament", **tournament, help="follow this tournament")
    add("--tv", action="store_true", help="keep following, for a projector")
    add("--display", type=_number(0, 15), default=0, metavar="N", help="the monitor to open on; the first is 0")

    add = command("bot", "play as a bot, with no window", _add_address, _add_link, _add_json)
    add("--game", **game)
    add("--tournament", **tournament, help="enter this tournament, and play its games until its part is over")
    add("--daily", action="store_true", help="play a try at today's challenge; with --matches, several")
    add("--ghost", action="store_true", help="race a ghost that the server picks; a ghost's link needs no option")
    add("--skill", **skill, help="default: medium")
    add("--seed", type=_number(0, 2**53 - 1), metavar="N", help="make the bot's play repeatable")
    add("--matches", type=_number(0, 10**9), default=1, metavar="N", help="how many to play; 0 is for ever")
    add("--room", type=_room_or_new, metavar="CODE", help="play in this room; 'new' makes one and prints its code")
    add("--guest", action="store_true", help="use a new identity and do not keep it, even with --name")
    add("--until-stdin-closes", action="store_true", help="end with the program that started this one")

    add = command("tournament", "make a tournament, and organise it without playing", _add_address, _add_json)
    add("--format", type=lambda typed: _one_of(typed, get_args(Format)), required=True, metavar="heats|knockout")
    add("--game", **game | {"help": f"{game['help']}; repeat it to rotate games"}, action="append", required=True)
    add(
        "--rounds",
        type=_number(1, MAX_ROUNDS),
        metavar="N",
        help=f"of heats, before the final (default: {DEFAULT_ROUNDS})",
    )
    add(
        "--first-to",
        type=_number(1, MAX_FIRST_TO),
        metavar="N",
        help=f"wins that take a knockout's tie (default: {DEFAULT_FIRST_TO})",
    )
    add("--players", type=_number(2, MAX_ENTRANTS), default=0, metavar="N", help="start when this many have entered")
    add("--title", type=_checked(clean_title), default="", metavar="TEXT")
    add("--at", type=_checked(read_time), metavar="TIME", help="schedule it, such as for 2027-03-05T20:00, and exit")
    add("--repeat", choices=("daily", "weekly"), help="with --at; only a moderator may")
    add(
        "--zone",
        type=_checked(read_zone),
        metavar="NAME",
        help="of --at, such as Europe/Paris (default: this computer's)",
    )
    add("--bots", type=_number(0, MAX_ENTRANTS), default=0, metavar="N", help="enter this many of the server's bots")
    add("--skill", **skill, help="of those bots (default: medium)")
    add(
        "--pause-seconds",
        type=_number(1, MAX_PAUSE_S),
        default=0,
        metavar="N",
        help=f"between rounds (default: {DEFAULT_PAUSE_S})",
    )
    add("--unlisted", action="store_true", help="let it be found only by its code")

    add = command("account", "print or change this profile's player on a server", _add_address, _add_json)
    add("--link", action="store_true", help="print a code that adds a device in the next ten minutes")
    add("--recovery", action="store_true", help="print a recovery code, which replaces the last")
    add("--use", type=_checked(clean_account_code), metavar="CODE", help="become the player of a code or its link")
    add("--remove", type=_device_id, metavar="DEVICE", help="remove the device that has this id")
    add("--export", type=_path, metavar="FILE", help="save all that the server holds of the player, as JSON")
    add("--delete", action="store_true", help="delete the player for good; it needs --yes")
    add("--yes", action="store_true", help="agree to --delete")
    add("--new", action="store_true", help="begin as a new player, if this device was removed or its player deleted")

    add = command("demo", "show two bots play, one of them on a 250 ms link", _add_json)
    add("--game", **game, default=next(iter(CATALOG), None))
    add("--match-seconds", type=_number(1, 3600), metavar="N", help="the match's length without a window")

    add = command("discover", "list the servers on the LAN", _add_json)
    add("--seconds", type=_number(1, 600), default=3, metavar="N", help="how long to look (default: 3)")

    add = command("rankings", "print a server's rankings", _add_address, _add_json)
    add("--game", **game, required=True)
    add("--offset", type=_number(0, 10**9), default=0, metavar="N", help="skip this many players")
    add("--limit", type=_number(1, 200), default=50, metavar="N", help="print at most this many (default: 50)")

    add = command("clip", "save a part of a replay as a GIF, by default its closest call")
    add("file", type=_path, metavar="FILE.dhr")
    add("out", type=_gif, metavar="OUT.gif")
    add("--from", dest="from_ms", type=_moment, metavar="SECONDS", help="where in the match the clip starts")
    add("--to", dest="to_ms", type=_moment, metavar="SECONDS", help="where in the match it ends")

    add = command("replay", "play a replay file, or check its result", _add_json)
    add("file", type=_path, metavar="FILE")
    add("--verify", action="store_true", help="simulate it again, and fail if the recorded result differs")
    return root


def _language(typed: str) -> str:
    if code := first_spoken([typed]):
        return code
    raise argparse.ArgumentTypeError(f"there is no language {typed!r}; use one of {', '.join(LANGUAGES)}")


def _add_identity(parser: _Parser, default: str | None) -> None:
    parser.add_argument("--name", type=_checked(clean_name), default=default, help="the name to play under")
    parser.add_argument(
        "--language", type=_language, default=default, metavar="CODE", help=f"of the window: {', '.join(LANGUAGES)}"
    )
    parser.add_argument(
        "--profile", type=_path, default=default, metavar="DIR", help="the folder of key, settings and replays"
    )


def _add_address(parser: _Parser) -> None:
    parser.add_argument("address", type=_address, metavar="ADDRESS", help="a host, host:port, URL or link")


def _add_link(parser: _Parser) -> None:
    delay: dict[str, Any] = {"type": _number(0, _MAX_LAG_MS), "default": 0, "metavar": "MS"}
    parser.add_argument("--lag", **delay, help="add this much to every round trip")
    parser.add_argument("--jitter", **delay, help="add a random delay, with this mean, to every message")


def _add_json(parser: _Parser) -> None:
    parser.add_argument("--json", action="store_true", help="print only JSON, one object a line")


def _checked(read: Callable[[str], T]) -> Callable[[str], T]:
    def checked(typed: str) -> T:
        try:
            return read(typed)
        except DeadHeatError as error:
            raise argparse.ArgumentTypeError(str(error)) from error

    return checked


def _address(typed: str) -> str:
    """Check an address, but keep it as typed: only asking the server tells whether it means ws or wss."""
    _checked(parse_address)(typed)
    return typed


def _room_or_new(typed: str) -> str:
    return "new" if typed.strip().lower() == "new" else _checked(clean_code)(typed)


def _match_id(typed: str) -> str:
    found = re.fullmatch(r"(?:.*/matches/)?([a-z0-9]{1,32})/?", typed.strip().lower())
    if not found:
        raise UsageError(f"'{typed}' is not a match id, which is letters and digits such as k3v9q2xw")
    return found[1]


def _gif(typed: str) -> Path:
    # The suffix is checked so that two names in the wrong order cannot overwrite a replay.
    if not typed.lower().endswith(".gif"):
        raise argparse.ArgumentTypeError("a clip's name must end in .gif")
    return _path(typed)


def _moment(typed: str) -> int:
    if (at_ms := milliseconds(typed)) is None:
        raise argparse.ArgumentTypeError("use seconds from the start of the match, such as 12.5")
    return at_ms


def _device_id(typed: str) -> str:
    if not re.fullmatch(r"[a-z2-7]{16}", device := typed.strip().lower()):
        raise argparse.ArgumentTypeError(f"'{typed}' is not a device's id; deadheat account ADDRESS lists them")
    return device


def _path(typed: str) -> Path:
    try:
        if typed:
            return Path(typed).expanduser()
    except RuntimeError:
        return Path(typed)
    raise argparse.ArgumentTypeError("the path is empty")


def _number(least: int, most: int) -> Callable[[str], int]:
    def number(typed: str) -> int:
        if not (re.fullmatch(r"\d{1,20}", typed.strip()) and least <= int(typed) <= most):
            raise argparse.ArgumentTypeError(f"'{typed}' is not a whole number from {least} to {most}")
        return int(typed)

    return number


def _game(typed: str) -> str:
    by_title = {rules.title.lower(): game for game, rules in CATALOG.items()}
    return by_title.get(re.sub(r"[\s_-]+", " ", typed.strip().lower())) or _one_of(typed, CATALOG)


def _skill(typed: str) -> str:
    return _one_of(typed, SKILLS)


def _one_of(typed: str, choices: Iterable[str]) -> str:
    names, word = list(choices), typed.strip().lower()
    if word in names:
        return word
    near = difflib.get_close_matches(word, names, 1)
    remedy = f"did you mean {near[0]}?" if near else f"choose from {', '.join(names)}"
    raise argparse.ArgumentTypeError(f"there is no '{typed}'; {remedy}")
