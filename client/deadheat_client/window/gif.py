"""Clips as GIF files, painted with no display."""

import threading
from io import BytesIO
from pathlib import Path

import pygame
from PIL import Image

from deadheat_client.clock import local_ms
from deadheat_client.presentation.match.clip import Clip
from deadheat_client.presentation.platform import Task
from deadheat_client.presentation.stage import Stage
from deadheat_client.profile.files import reason, write_whole
from deadheat_client.window.painter import SurfacePainter
from deadheat_protocol.errors import DeadHeatError
from deadheat_protocol.language import tr

SIZE = 768, 432
MAX_BYTES = 8_000_000

_TICK_MS = 10
"""A GIF counts time in these."""
_FRAME_MS = 40
_MOST_FRAMES = 400
_PALETTE_SAMPLES = 8
_TURN_MS = 30


class GifCamera:
    """Takes a clip's frames a few at a time on the calling thread, since the painter's caches belong to that."""

    def __init__(self, clip: Clip, path: Path) -> None:
        self._clip, self._path = clip, path
        self._length_ms = round((clip.to_ms - clip.from_ms) / _TICK_MS) * _TICK_MS
        step_ms = max(_FRAME_MS, _TICK_MS * -(-self._length_ms // (_MOST_FRAMES * _TICK_MS)))
        # Viewers stretch a frame of one tick, so the last frame is never that short.
        self._times_ms = range(0, self._length_ms - _TICK_MS, step_ms)
        self._surface = pygame.Surface(SIZE, depth=32)
        self._palette = self._shared_palette()
        self._frames: list[Image.Image] = []

    def take(self, now_ms: float) -> int:
        until_ms = local_ms() + _TURN_MS
        for at_ms in self._times_ms[len(self._frames) :]:
            self._frames.append(self._painted(at_ms).quantize(palette=self._palette, dither=Image.Dither.NONE))
            if local_ms() >= until_ms:
                return self._clip.from_ms + at_ms
        return self._clip.to_ms

    def save(self, task: Task[str]) -> None:
        threading.Thread(target=task.run, args=(self._write_in_new_folder,), name="task", daemon=True).start()

    def close(self) -> None:
        """The frames go with the camera."""

    def write(self) -> str:
        """Write the file, taking any frames that are left, and return its path."""
        while len(self._frames) < len(self._times_ms):
            self.take(0)
        every = 1
        while len(data := self._encoded(every)) >= MAX_BYTES:
            every *= 2
        try:
            write_whole(self._path, data)
        except OSError as error:
            raise self._failure(error) from error
        return str(self._path)

    def _write_in_new_folder(self) -> str:
        try:
            self._path.parent.mkdir(exist_ok=True)
        except OSError as error:
            raise self._failure(error) from error
        return self.write()

    def _failure(self, error: OSError) -> DeadHeatError:
        return DeadHeatError(tr("cannot write {path}: {reason}", path=self._path, reason=reason(error)))

    def _encoded(self, every: int) -> bytes:
        """The GIF of every so many frames."""
        (first, *rest), starts_ms, file = self._frames[::every], self._times_ms[::every], BytesIO()
        lengths_ms = [end - start for start, end in zip(starts_ms, [*starts_ms[1:], self._length_ms], strict=True)]
        first.save(file, "GIF", save_all=True, append_images=rest, duration=lengths_ms, loop=0, optimize=False)
        return file.getvalue()

    def _painted(self, at_ms: int) -> Image.Image:
        stage = Stage(SurfacePainter(self._surface))
        self._clip.paint(stage, stage.window, self._clip.from_ms + at_ms)
        return Image.frombytes("RGB", SIZE, pygame.image.tobytes(self._surface, "RGB"))

    def _shared_palette(self) -> Image.Image:
        """One palette for all frames keeps colours steady, and lets each frame hold only what has changed."""
        sheet = Image.new("RGB", (SIZE[0], SIZE[1] * _PALETTE_SAMPLES))
        for index in range(_PALETTE_SAMPLES):
            sheet.paste(self._painted(self._length_ms * index // _PALETTE_SAMPLES), (0, SIZE[1] * index))
        # Half of the colours go by area, for the dark gradients, and half by difference, for the small bright marks.
        halves = [sheet.quantize(128, method) for method in (Image.Quantize.MEDIANCUT, Image.Quantize.MAXCOVERAGE)]
        halves[0].putpalette([value for half in halves for value in (half.getpalette() or [])[: 3 * 128]])
        return halves[0]
