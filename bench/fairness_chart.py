"""The chart of the fairness benchmark."""

from deadheat_client.net.link import LINKS
from deadheat_protocol import palette
from deadheat_protocol.catalog import CATALOG


def _hex(colour):
    return "#" + bytes(colour).hex()


def draw(path, wins, accepted, margin):
    """`wins` is by game, link and rule, and `accepted` by game and rule."""
    from matplotlib import pyplot  # noqa: PLC0415

    ink, paper = _hex(palette.TEXT), _hex(palette.CANVAS)
    inked = dict.fromkeys(("text.color", "axes.labelcolor", "xtick.color", "ytick.color"), ink)
    pyplot.rcParams.update(inked | {"figure.facecolor": paper, "axes.facecolor": paper, "font.family": "monospace"})
    rules = [*dict.fromkeys(rule for _, _, rule in wins)]
    colours = dict(zip(rules, map(_hex, (palette.GREEN, palette.RED, palette.GOLD)), strict=True))
    figure, (*panels, cheats) = pyplot.subplots(1, len(CATALOG) + 1, figsize=(13, 4.4), layout="constrained")
    for panel, (game, game_rules) in zip(panels, CATALOG.items(), strict=True):
        panel.axvspan(50 - 100 * margin, 50 + 100 * margin, color=_hex(palette.PANEL))
        panel.axvline(50, color=_hex(palette.MUTED), linewidth=1)
        for index, (rule, marker) in enumerate(zip(rules, "oXs", strict=True)):
            rows = [row + 0.2 * (index - 1) for row in range(len(LINKS))]
            rates = [100 * wins[game, link, rule] for link in LINKS]
            panel.scatter(rates, rows, color=colours[rule], marker=marker, label=rule, zorder=3)
        panel.set(title=game_rules.title, xlim=(-4, 75), xlabel="% won against an equal on lan")
        panel.set_yticks(range(len(LINKS)), LINKS)
        panel.invert_yaxis()
    for (game, rule), share in accepted.items():
        row = [*CATALOG].index(game) + (0.2 if rule != rules[0] else -0.2)
        cheats.bar_label(cheats.barh(row, 100 * share, 0.36, color=colours[rule]), fmt="%.0f", padding=3)
    cheats.set(title="Back-dating by 200 ms", xlim=(0, 118), xlabel="% of moves accepted")
    cheats.set_yticks(range(len(CATALOG)), CATALOG)
    cheats.invert_yaxis()
    for panel in (*panels, cheats):
        panel.spines[:].set_color(_hex(palette.LINE))
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside upper center", ncols=3, frameon=False)
    figure.savefig(path, dpi=110)
