"""The overlay for a stream, and the owner's own words."""

import pytest

from deadheat_protocol import CATALOG
from deadheat_protocol.text.billing import LINGER_MS
from deadheat_server import features
from deadheat_server.config.loading import ConfigError, load_settings
from deadheat_server.config.settings import Settings
from deadheat_server.features.about import routes as about
from deadheat_server.features.tournaments import routes as tournaments
from deadheat_server.features.tv import routes as tv
from deadheat_server.web import Site
from deadheat_server.web.lobby_directory import LobbyDirectory
from deadheat_server.web.request import Request
from tests.rigs.tournaments import Hall


def site_of(hall, settings=Settings()):  # noqa: B008
    lobby = hall.host.lobby
    site = Site(None, LobbyDirectory("id", settings, CATALOG, lobby), CATALOG, settings, features.FOLDERS)
    for feature in (tv, about):
        feature.add_routes(site, lobby)
    return site


async def get(site, target, status=200):
    page = await site.answer(Request(target, {"host": "example.test"}, "127.0.0.1"))
    assert page.status == status
    return page.body.decode()


@pytest.mark.parametrize("listed", [True, False])
async def test_the_overlay_follows_a_final_to_its_champion(monkeypatch, listed):
    hall = Hall().create("knockout", title="<b>Cup", listed=listed)
    for routes in (tournaments, tv):
        monkeypatch.setattr(routes, "now_ms", lambda: int(hall.world.now_ms))
    hall.organise("add_bots", "hard", 2)
    hall.organise("start")
    hall.playing()
    site, link = site_of(hall), f"/tv?overlay=1&tournament={hall.code}"
    html = await get(site, link)
    assert all(part in html for part in ("&lt;b&gt;Cup", "Final", "0–0", "first to 2", hall.view.standings[0].name))
    hall.until(lambda: hall.view.matches)
    assert "Championship point for" in await get(site, link)
    assert ("Cup" in await get(site, "/tv?overlay=1")) == listed
    crowned = f"{hall.finish().standings[0].name} is the champion"
    assert (crowned in await get(site, "/tv?overlay=1")) == listed
    hall.run(LINGER_MS)
    assert (crowned in await get(site, link), crowned in await get(site, "/tv?overlay=1")) == (True, False)


async def test_tv_refuses_a_wrong_code_and_has_a_preview():
    site = site_of(Hall().create())
    assert 'property="og:title" content="TV' in await get(site, "/tv")
    assert "No room has that code" in await get(site, "/tv?room=ZZZZ", 404)
    assert "No tournament has that code" in await get(site, "/tv?tournament=1", 404)
    overlay = await get(site, "/tv?overlay=1&room=ZZZZ", 404)
    assert ('class="overlay"' in overlay, "data-source" in overlay) == (True, False)


async def test_the_owners_words_stay_text_and_their_first_paragraph_is_the_welcome(tmp_path):
    (tmp_path / "about.txt").write_text("Welcome to\r\nthe <b>den</b>.\r\n \r\n1. Be kind\n2. No bots\n", "utf-8-sig")
    (tmp_path / "server.toml").write_text('about = "about.txt"')
    site = site_of(Hall(), load_settings(file=str(tmp_path / "server.toml"), environ={}))
    html = await get(site, "/about")
    assert all(part in html for part in ("&lt;b&gt;den", "1. Be kind<br>2. No bots", 'href="/about"'))
    assert site.directory.info().welcome == "Welcome to the <b>den</b>."
    assert 'href="/about"' not in await get(site_of(Hall()), "/about")


@pytest.mark.parametrize(
    ("content", "reason"),
    [(None, "no such file"), (b"caf\xe9 au", "UTF-8"), (b"x" * 40_000, "KB")],
    ids=["missing", "latin", "long"],
)
def test_an_about_file_that_cannot_be_used_is_refused(tmp_path, content, reason):
    if content:
        (tmp_path / "about.txt").write_bytes(content)
    with pytest.raises(ConfigError, match=reason):
        load_settings({"about": str(tmp_path / "about.txt")}, environ={})
