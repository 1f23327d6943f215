// The visitor's language, as the server chose it for this page.
const { catalogue, words: known } = document.body.dataset;
const translations: Record<string, string> = JSON.parse(known ?? "{}");

/** A sentence that is shown without Python. */
export function words(english: string): string {
  return translations[english] ?? english;
}

/** The compiled catalogue for Python. English needs none, and is better than nothing if the download fails. */
export async function fetchCatalogue(): Promise<Uint8Array | null> {
  const response = catalogue ? await fetch(catalogue).catch(() => null) : null;
  return response?.ok ? new Uint8Array(await response.arrayBuffer()) : null;
}
