// Keeps the screen on: by a wake lock, or by a playing video where there is none, as on plain HTTP.

const VIDEO_FRAME_MS = 1000;

export class Wakefulness {
  private wanted = false;
  private lock: Promise<WakeLockSentinel | undefined> | undefined;
  private stopVideo: (() => void) | undefined;
  private video: HTMLVideoElement | undefined;

  constructor() {
    // A browser drops the lock of a hidden page, and may refuse the lock or the video until the page has been pressed.
    for (const type of ["visibilitychange", "pointerup", "keyup"]) document.addEventListener(type, () => this.apply());
  }

  want(wanted: boolean): void {
    if (wanted === this.wanted) return;
    this.wanted = wanted;
    this.apply();
  }

  private apply(): void {
    if (!this.wanted || document.hidden) this.release();
    else if (navigator.wakeLock) this.lock ??= this.requestLock();
    else this.playVideo();
  }

  private release(): void {
    this.lock?.then((lock) => lock?.release());
    this.lock = undefined;
    this.stopVideo?.();
  }

  private requestLock(): Promise<WakeLockSentinel | undefined> {
    const forget = () => {
      if (this.lock === request) this.lock = undefined;
    };
    const request: Promise<WakeLockSentinel | undefined> = navigator.wakeLock.request("screen").then(
      (lock) => {
        lock.addEventListener("release", forget);
        this.stopVideo?.();
        return lock;
      },
      () => {
        forget();
        if (this.wanted && !document.hidden) this.playVideo();
        return undefined;
      },
    );
    return request;
  }

  private playVideo(): void {
    this.video ??= this.makeVideo();
    // A refusal is tried again at the next press.
    if (this.video.paused) this.video.play().catch(() => {});
  }

  /** The video is a live stream, since browsers let the screen sleep under a small, silent file on a loop. */
  private makeVideo(): HTMLVideoElement {
    const canvas = Object.assign(document.createElement("canvas"), { width: 2, height: 2 });
    const context = canvas.getContext("2d");
    const srcObject = canvas.captureStream();
    const draw = () => context?.fillRect(0, 0, 2, 2);
    const timer = setInterval(draw, VIDEO_FRAME_MS);
    const video = Object.assign(document.createElement("video"), { muted: true, playsInline: true, srcObject });
    video.ariaHidden = "true";
    video.style.cssText = "position: fixed; inset: 0; width: 2px; height: 2px; opacity: 0.01; pointer-events: none";
    document.body.append(video);
    draw();
    this.stopVideo = () => {
      clearInterval(timer);
      for (const track of srcObject.getTracks()) track.stop();
      video.remove();
      this.video = this.stopVideo = undefined;
    };
    return video;
  }
}
