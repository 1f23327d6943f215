"""What the pages and the screens say of a ghost."""

from deadheat_protocol.features.ghosts import Ghost, Try
from deadheat_protocol.language import number, tr
from deadheat_protocol.text.people import listed
from deadheat_protocol.text.results import game_title, isolated


def scored(ghost: Ghost) -> str:
    name = isolated(listed([ghost.player])[0])
    return tr("{name} scored {score} in {game}", name=name, score=ghost.score, game=game_title(ghost.game))


def attempt(count: int) -> str:
    return tr("Attempt {count}", count=count)


def try_scores(each: Try) -> str:
    return f"{number(each.score)} : {number(each.ghost_score)}"
