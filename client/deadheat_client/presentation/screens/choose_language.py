"""Choosing the language. Each is listed by its own name, so that anyone can find theirs."""

from functools import partial

from deadheat_client.presentation.screens.model import Model
from deadheat_client.presentation.ui.controls import Action
from deadheat_client.presentation.ui.screens import Dialog, Screen
from deadheat_client.presentation.ui.widgets import Columns, muted
from deadheat_protocol.language import language, set_language, tr
from deadheat_protocol.languages import LANGUAGES, load


def language_action(model: Model) -> Action:
    spoken = LANGUAGES.get(language().code, LANGUAGES["en"]).name
    return Action("language", tr("Language: {language}", language=spoken), model.opener(LanguageModel))


class LanguageModel(Model):
    overlay = True

    def layout(self, now_ms: float) -> Screen:
        choices = (
            Action(
                "speak",
                each.name,
                partial(self._choose, code),
                "primary" if code == language().code else "plain",
                subject=code,
            )
            for code, each in LANGUAGES.items()
        )
        return Dialog(
            tr("Language"),
            Columns(choices, least_em=8),
            muted(tr("The translations were made by a language model.")),
            actions=Action("cancel", tr("Cancel"), self.close, "back"),
        )

    def _choose(self, code: str) -> None:
        self.close()
        if code == language().code:
            return
        if web := self.platform.web:
            # The server's pages change too, so the page is fetched again, and finds its way back.
            path = self.app.path
            web.leave(f"{path}{'&' if '?' in path else '?'}lang={code}&keep=1")
        else:
            self.profile.update(language=code)
            set_language(load(code))
