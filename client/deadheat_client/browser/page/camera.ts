// Films the picture in the open dialog as a video file, for `browser/camera.py`.

const [WIDTH, HEIGHT] = [960, 540];
const BITS_PER_SECOND = 4_000_000;
/** H.264 comes first, because it is what chats and phones play. */
const TYPES = ["video/mp4;codecs=avc1", "video/webm;codecs=vp8", "video/mp4", "video/webm"];

export class Camera {
  private readonly type = TYPES.find((type) => globalThis.MediaRecorder?.isTypeSupported(type));
  readonly available = Boolean(this.type);
  private recorder: MediaRecorder | undefined;
  private startedMs: number | undefined;

  start(): void {
    // The film has a canvas of its own, whose size does not depend on the screen or on how it is held.
    const film = Object.assign(document.createElement("canvas"), { width: WIDTH, height: HEIGHT });
    const context = film.getContext("2d", { alpha: false }) as CanvasRenderingContext2D;
    const options = { mimeType: this.type as string, videoBitsPerSecond: BITS_PER_SECOND };
    const recorder = new MediaRecorder(film.captureStream(30), options);
    this.recorder = recorder;
    this.startedMs = undefined;
    const copy = () => {
      if (this.recorder !== recorder) return;
      requestAnimationFrame(copy);
      const picture = document.querySelector<HTMLCanvasElement>("dialog[open] canvas");
      // A canvas has no width of its own until it is first painted.
      if (!picture?.hasAttribute("width")) return;
      const scale = Math.max(WIDTH / picture.width, HEIGHT / picture.height);
      const [width, height] = [picture.width * scale, picture.height * scale];
      context.drawImage(picture, (WIDTH - width) / 2, (HEIGHT - height) / 2, width, height);
      if (this.startedMs !== undefined) return;
      recorder.start();
      this.startedMs = performance.now();
    };
    requestAnimationFrame(copy);
  }

  /** How many milliseconds have been filmed. */
  elapsed(): number {
    return this.startedMs === undefined ? 0 : performance.now() - this.startedMs;
  }

  /** Downloads the film, and returns its file's name. */
  save(name: string): string {
    const download = `${name}.${this.type?.includes("mp4") ? "mp4" : "webm"}`;
    this.recorder?.addEventListener("dataavailable", ({ data }) => {
      const href = URL.createObjectURL(data);
      Object.assign(document.createElement("a"), { href, download }).click();
      setTimeout(() => URL.revokeObjectURL(href), 60_000);
    });
    this.discard();
    return download;
  }

  discard(): void {
    if (this.recorder?.state === "recording") this.recorder.stop();
    for (const track of this.recorder?.stream.getTracks() ?? []) track.stop();
    this.recorder = undefined;
  }
}
