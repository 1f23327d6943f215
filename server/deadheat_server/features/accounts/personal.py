"""What an export and a deletion do with a player's devices."""

from msgspec.structs import replace

from deadheat_server.core.lobby.keys import DEVICES, KEY, key_owner
from deadheat_server.features.accounts.devices import CODE_PLAYER, code_owner
from deadheat_server.store import Store


async def export(store: Store, player_id: str) -> dict[str, object]:
    devices = DEVICES.read(await store.document(player_id, DEVICES.name))
    return {"devices": [{"id": device.key, "label": device.label} for device in devices.of(player_id)]}


async def forget(store: Store, player_id: str) -> None:
    """Retire the player's first key, which no list has to name. Their other keys end with their list of devices."""
    devices = DEVICES.read(await store.document(player_id, DEVICES.name))
    codes = (CODE_PLAYER.change(code_owner(code.digest), lambda _: "") for code in devices.codes.values())
    retire = KEY.change(key_owner(player_id), lambda key: replace(key, first_player_deleted=True))
    await store.change_documents([retire, *codes])
