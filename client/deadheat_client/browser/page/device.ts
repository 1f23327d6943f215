// What Python needs of the device: storage, signing, the clipboard and files.
import { getPublicKey, hashes, sign } from "@noble/ed25519";
import { sha512 } from "@noble/hashes/sha2.js";
import type { PythonBytes } from "./app";

// A page that came over plain HTTP has no `crypto.subtle`.
hashes.sha512 = sha512;

/** What the browser would not store lasts at least as long as the page. */
const refused = new Map<string, string>();

/** The first use of a key works out a table, which is better done while the page waits for its files. */
export function prepareToSign(): void {
  getPublicKey(new Uint8Array(32));
}

export const device = {
  load(name: string): string | undefined {
    try {
      return refused.get(name) ?? localStorage.getItem(name) ?? undefined;
    } catch {
      return undefined;
    }
  },

  /** Returns whether the browser allowed it. */
  store(name: string, value: string): boolean {
    try {
      localStorage.setItem(name, value);
      refused.delete(name);
      return true;
    } catch {
      refused.set(name, value);
      return false;
    }
  },

  publicKey: (secret: PythonBytes) => getPublicKey(secret.toJs()),
  sign: (secret: PythonBytes, message: PythonBytes) => sign(message.toJs(), secret.toJs()),

  /** By the older way, since plain HTTP has no `navigator.clipboard` either. */
  copy(text: string): boolean {
    const focused = document.activeElement as HTMLElement | null;
    const field = Object.assign(document.createElement("textarea"), { value: text, readOnly: true });
    field.style.cssText = "position: fixed; opacity: 0";
    (document.querySelector("dialog[open]") ?? document.querySelector(".app"))?.append(field);
    field.select();
    const copied = document.execCommand("copy");
    field.remove();
    focused?.focus();
    return copied;
  },

  saveFile(download: string, content: PythonBytes): void {
    const href = URL.createObjectURL(new Blob([content.toJs()], { type: "application/octet-stream" }));
    Object.assign(document.createElement("a"), { href, download }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  },

  wantsReducedMotion: () => matchMedia("(prefers-reduced-motion: reduce)").matches,

  canFillScreen: () => document.fullscreenEnabled === true,
  fillsScreen: () => Boolean(document.fullscreenElement),
  fillScreen(on: boolean): void {
    (on ? document.documentElement.requestFullscreen() : document.exitFullscreen()).catch(console.warn);
  },
};
