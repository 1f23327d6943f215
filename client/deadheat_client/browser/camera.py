"""Clips in a browser, where `page/camera.ts` films the dialog's picture in real time."""

from typing import Protocol

from deadheat_client.presentation.match.clip import Clip
from deadheat_client.presentation.platform import Task


class Recorder(Protocol):
    available: bool

    def start(self) -> None: ...
    def elapsed(self) -> float: ...
    def save(self, name: str) -> str: ...
    def discard(self) -> None: ...


class PageCamera:
    def __init__(self, recorder: Recorder, clip: Clip) -> None:
        self._recorder, self._clip = recorder, clip
        recorder.start()

    def take(self, now_ms: float) -> int:
        return min(self._clip.to_ms, self._clip.from_ms + int(self._recorder.elapsed()))

    def save(self, task: Task[str]) -> None:
        task.run(lambda: self._recorder.save(self._clip.name))

    def close(self) -> None:
        self._recorder.discard()
