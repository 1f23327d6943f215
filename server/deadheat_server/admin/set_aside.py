"""The retry action: recording the results that the outbox set aside, once their cause has been mended."""

from deadheat_protocol.errors import DeadHeatError
from deadheat_protocol.names import printable
from deadheat_server.config.loading import data_folder
from deadheat_server.config.settings import Settings
from deadheat_server.store import Store, StoreError
from deadheat_server.store.outbox import ASIDE, OutboxError, folder_for, record_in


async def retry(store: Store, settings: Settings) -> None:
    folder = folder_for(store, data_folder(settings) / "outbox")
    paths, failures = sorted(folder.glob(f"*{ASIDE}")), 0
    for path in paths:
        try:
            result = await store.record_result(record_in(path.read_bytes(), path))
            path.unlink(missing_ok=True)
        except StoreError:
            raise
        # Catch any error: results are set aside for unforeseen failures, and one such result must not hold up the rest.
        except Exception as error:
            failures += 1
            print(printable(str(error) if isinstance(error, DeadHeatError) else f"cannot record {path} ({error})"))
        else:
            print(f"recorded match {result.match}")
    if failures:
        raise OutboxError(f"{failures} of {len(paths)} results stay set aside, for the reasons above")
    if not paths:
        print(printable(f"no results are set aside in {folder}"))
