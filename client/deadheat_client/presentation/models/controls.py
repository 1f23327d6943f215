"""How a game is controlled, in the player's own keys."""

from deadheat_client.presentation import keys
from deadheat_client.presentation.platform import Platform
from deadheat_client.presentation.views.view import AnyView


def controls_of(view: AnyView, platform: Platform) -> str:
    bound = keys.bound(view, platform.profile.preferences.bindings)
    return view.controls({name: platform.key_label(scancode) for name, scancode in bound.items()})
