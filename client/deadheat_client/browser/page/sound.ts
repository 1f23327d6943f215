// Renders the recipes of `presentation/sound/recipes.py`, and plays them at given moments.

interface Envelope {
  gain: number;
  seconds: number;
  decay_s: number;
  start_s: number;
}
interface Tone extends Envelope {
  type: "tone";
  hz: number;
  glide: [fromHz: number, seconds: number] | null;
  harmonics: number[];
  drive: number;
}
interface Noise extends Envelope {
  type: "noise";
  above_hz: number;
}
interface Recipe {
  voices: (Tone | Noise)[];
  peak: number | null;
}

const RATE_HZ = 48_000;
const FILTER_PASSES = 3;
/** Sounds are made ready one by one, so that the page stays quick to the touch. One that is needed sooner is made then. */
const RENDER_PAUSE_MS = 100;
/** No speaker is further behind its context than this. */
const MOST_LATENCY_S = 0.5;
/** A running context whose time has not moved for this long has stopped for good. */
const STUCK_MS = 500;

export class Sound {
  readonly available = "AudioContext" in window;
  private context: AudioContext | undefined;
  private recipes: Record<string, Recipe> = {};
  private readonly buffers = new Map<string, AudioBuffer>();
  private readonly scheduled = new Set<AudioBufferSourceNode>();
  /** The context's time when it was last seen to move, and when that was. */
  private moved = { contextS: 0, atMs: 0 };

  define(json: string): void {
    this.recipes = JSON.parse(json);
  }

  /** A browser stays silent until this is called from a press. */
  unlock(): void {
    if (this.isStuck()) {
      this.context?.close().catch(console.warn);
      this.context = undefined;
      this.scheduled.clear();
    }
    if (!this.available || this.context?.state === "running") return;
    if (!this.context) {
      this.context = new AudioContext({ latencyHint: "interactive" });
      Object.keys(this.recipes).forEach((name, place) => {
        setTimeout(() => this.buffer(name), (place + 1) * RENDER_PAUSE_MS);
      });
    }
    this.context.resume().catch(console.warn);
  }

  /** At once, or so as to leave the speaker at `atMs` on the clock of `performance.now()`. */
  play(name: string, gain: number, atMs?: number): void {
    const { context } = this;
    if (context?.state !== "running") return;
    // Safari's Web Audio otherwise obeys the silent switch. This waits for a sound, since it stops the player's music.
    const { audioSession } = navigator as { audioSession?: { type: string } };
    if (audioSession && audioSession.type !== "playback") audioSession.type = "playback";
    const source = new AudioBufferSourceNode(context, { buffer: this.buffer(name) });
    source.connect(new GainNode(context, { gain })).connect(context.destination);
    if (atMs === undefined) {
      source.start();
      return;
    }
    source.start(Math.max(contextZeroS(context) + atMs / 1000, 0));
    this.scheduled.add(source);
    source.onended = () => this.scheduled.delete(source);
  }

  cancel(): void {
    for (const source of this.scheduled) source.stop();
  }

  /** After the screen has been locked, Safari's context can say that it runs while its time stands still. */
  private isStuck(): boolean {
    const { context, moved } = this;
    if (context?.state === "running" && context.currentTime === moved.contextS) {
      return performance.now() - moved.atMs > STUCK_MS;
    }
    this.moved = { contextS: context?.currentTime ?? 0, atMs: performance.now() };
    return false;
  }

  private buffer(name: string): AudioBuffer {
    const buffer = this.buffers.get(name) ?? renderRecipe(this.recipes[name] as Recipe);
    this.buffers.set(name, buffer);
    return buffer;
  }
}

/** The context's time for a sound that would have left the speaker at 0 on the clock of `performance.now()`. */
function contextZeroS(context: AudioContext): number {
  const rendering = context.currentTime - performance.now() / 1000;
  const { contextTime, performanceTime } = context.getOutputTimestamp();
  const reported = contextTime && performanceTime ? contextTime - performanceTime / 1000 : Number.NaN;
  // A context that has just started reports nothing, and one on iOS 16 or early 17 reports on the wrong scale.
  return Math.abs(rendering - reported) < MOST_LATENCY_S ? reported : rendering - (context.outputLatency || 0);
}

function renderRecipe({ voices, peak }: Recipe): AudioBuffer {
  const length = Math.ceil(RATE_HZ * Math.max(...voices.map((voice) => voice.start_s + voice.seconds))) + 1;
  const sum = new Float32Array(length);
  for (const voice of voices) {
    const [first, count] = [Math.round(voice.start_s * RATE_HZ), Math.round(voice.seconds * RATE_HZ)];
    const wave = voice.type === "tone" ? tone(voice, count) : noise(voice, count);
    const decay = Math.exp(-1 / RATE_HZ / voice.decay_s);
    for (let index = 0, { gain } = voice; index < count; index++, gain *= decay) {
      const fade = Math.min(1, ((count - index) * 1000) / RATE_HZ);
      sum[first + index] = (sum[first + index] ?? 0) + gain * fade * (wave[index] ?? 0);
    }
  }
  const buffer = new AudioBuffer({ length, sampleRate: RATE_HZ });
  buffer.getChannelData(0).set(peak === null ? sum : scaledTo(peak, sum));
  return buffer;
}

function tone({ hz, glide, harmonics, drive }: Tone, count: number): Float32Array {
  const [fromHz, glideS] = glide ?? [hz, 1];
  const [wave, settling] = [new Float32Array(count), Math.exp(-1 / RATE_HZ / glideS)];
  for (let index = 0, unsettled = 1; index < count; index++, unsettled *= settling) {
    const angle = 2 * Math.PI * ((hz * index) / RATE_HZ + (fromHz - hz) * glideS * (1 - unsettled));
    let sample = 0;
    for (let at = 0; at < harmonics.length; at++) sample += (harmonics[at] ?? 0) * Math.sin((at + 1) * angle);
    wave[index] = drive ? Math.tanh(drive * sample) : sample;
  }
  return wave;
}

function noise({ above_hz }: Noise, count: number): Float32Array {
  const [wave, following] = [new Float32Array(count), 1 - Math.exp((-2 * Math.PI * above_hz) / RATE_HZ)];
  for (let index = 0; index < count; index++) wave[index] = 2 * Math.random() - 1;
  for (let pass = 0; pass < FILTER_PASSES; pass++) {
    for (let index = 0, lows = 0; index < count; index++) {
      const sample = wave[index] ?? 0;
      lows += following * (sample - lows);
      wave[index] = sample - lows;
    }
  }
  return scaledTo(1, wave);
}

/** Scales the wave in place. */
function scaledTo(peak: number, wave: Float32Array): Float32Array {
  let loudest = 0;
  for (let index = 0; index < wave.length; index++) loudest = Math.max(loudest, Math.abs(wave[index] ?? 0));
  for (let index = 0; index < wave.length; index++) wave[index] = ((wave[index] ?? 0) * peak) / loudest;
  return wave;
}
