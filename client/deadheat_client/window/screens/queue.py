"""The lobby's queue."""

from deadheat_client.presentation import icons, theme, wording
from deadheat_client.presentation.geometry import Rect, columns, rows
from deadheat_client.presentation.models.queue import QueueModel
from deadheat_client.presentation.views import VIEWS
from deadheat_client.window.toolkit.ui import Ui


def draw_queue(ui: Ui, box: Rect, queue: QueueModel, now_ms: float) -> None:
    ui.caption(queue.heading, (box.x, box.y + 10))
    offered = queue.games
    for each, row in zip(offered, rows((box.x, box.y + 32, box.width, 188), len(offered) or 1, 10), strict=False):
        ui.toggle(row, wording.title(each.game), each.wanted, each.want, VIEWS[each.game].accent)
        ink = theme.GOLD if each.waiting else theme.MUTED
        ui.text(each.note, (row.right - 88, row.centery), theme.SMALL, ink, "midright")
    colour = theme.ORANGE if queue.queued else theme.GREEN
    ui.button((box.x, box.y + 236, box.width, 68), *queue.action, colour=colour, primary=True, size=26, key="queue")
    if not queue.queued:
        ui.paragraph(queue.note(now_ms), (box.x, box.y + 316, box.width, 50), theme.SMALL, centred=True)
        return
    ui.spinner((box.x + 34, box.y + 341), now_ms, theme.GREEN)
    ui.text(queue.note(now_ms), (box.x + 84, box.y + 341))
    solo, bot = columns((box.x, box.bottom - 56, box.width, 56), 2, 10)
    ui.button(solo, *queue.practise, icon=icons.TARGET, size=19)
    ui.button(bot, *queue.play_bot, icon=icons.BOT, size=19)
