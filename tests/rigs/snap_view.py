"""How Snap looks: a lamp, and what the last press earned."""

from deadheat_client.presentation import keys, theme
from deadheat_client.presentation.views.view import Guide, Key, View
from tests.rigs.snap import Press, Snap


class SnapView(View):
    accent = theme.ORANGE
    guide = Guide("Be quick.", "Press when the lamp lights.", ("Twenty lamps.",), ("The same lamps.",), ("Watch.",))
    keys = (Key("snap", "Snap", keys.SPACE),)

    def paint(self, painter, rect, scene):
        lit = scene.now_ms >= Snap().world(scene.state)
        painter.fill(rect, theme.CANVAS)
        painter.disc(rect.center, min(rect.width, rect.height) / 4, self.accent if lit else theme.PANEL)
        for verdict in scene.verdicts[-1:]:
            painter.text(f"+{verdict.points}", (rect.centerx, rect.y), rect.height / 10, theme.TEXT, "midtop")

    def pointing_area(self, rect, seats):
        return rect

    def action(self, press):
        return Press()

    def cue(self, verdict, seat):
        return "hit" if verdict.hit else "miss"

    def ends_ms(self, state):
        return state.ends_ms

    def summary(self, state):
        return ()
