// When an event was made, on the clock of `performance.now()`.

/** No event waits longer than this for a busy page. */
const OLDEST_MS = 5000;
/** A browser may round the two clocks differently. */
const ROUNDING_MS = 20;

/** Safari has stamped keys with 0, and touches on the wall clock. The present replaces a time that cannot be true. */
export function timeOf({ timeStamp }: Event): number {
  const now = performance.now();
  return timeStamp > Math.max(0, now - OLDEST_MS) && timeStamp < now + ROUNDING_MS ? timeStamp : now;
}
