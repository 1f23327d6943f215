"""Each visitor reads their own language, on the server's pages and in the game."""

import pytest
from playwright.sync_api import expect

from tests.rigs.browser import UPRIGHT, Tab, new_device, origin_of
from tests.rigs.processes import ServerProcess
from tests.rigs.window import SMALL, Window

pytestmark = pytest.mark.linux


def test_a_browser_gets_its_own_language_and_only_that_catalogue_until_the_player_chooses_another(chromium):
    with ServerProcess() as server, new_device(chromium, locale="ru-RU") as device:
        tab, fetched = Tab(device, origin_of(server)), []
        tab.page.on("request", lambda request: fetched.append(request.url.rpartition("/")[2].partition("?")[0]))
        tab.open(name="Ada")
        tab.app.get_by_label("Код комнаты").fill("KRMX")
        tab.press("Войти")
        tab.wait_text("Комнаты с таким кодом нет")
        tab.check("lobby-ru", [UPRIGHT])
        assert [name for name in fetched if name.endswith(".mo")] == ["ru.mo"]

        tab.page.reload()
        for button in ("Настройки", "Язык: Русский", "日本語"):
            tab.press(button)
        expect(tab.button("対戦相手を探す")).to_be_visible()
        for link, code, heading in (("/?lang=es", "es", "Resultados recientes"), ("/", "ja", "最近の結果")):
            tab.page.goto(tab.origin + link)
            expect(tab.page.locator("html")).to_have_attribute("lang", code)
            expect(tab.page.locator("main")).to_contain_text(heading)


def test_the_window_takes_the_systems_language_then_the_players_choice_and_a_flag_for_one_run():
    german = {"LANG": "de_DE.UTF-8"}
    with Window(size=SMALL, env=german) as window:
        for control in ("Einstellungen", "language", "Español"):
            window.click(control)
        window.wait_text("Ajustes")
    with Window(size=SMALL, env=german) as window:
        window.wait_text("Contra un bot")
    with Window("solo", "groove", "--language", "ru", size=SMALL) as window:
        window.wait_control("Начать")
