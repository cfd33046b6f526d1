/** Lower-case words with one space between them, whatever wrapped or joined them. */
export function wordsOf(text: string): string {
  const plain = text.normalize("NFKC").toLowerCase().replace(/['’]/g, "");
  return (plain.match(/[\p{L}\p{N}]+/gu) ?? []).join(" ");
}

export const NO_MERGE = [
  "do not merge",
  "dont merge",
  "donotmerge",
  "dontmerge",
  "no merge",
  "nomerge",
  "dnm",
];
export const UNFINISHED = ["wip", "work in progress"];
export const PAUSED = ["hold", "on hold", "onhold", "blocked"];
const DENIAL = /(?:^| )(?:not|no|non|un|no longer) $/;

/** `holdLabels` adds to the built-in markers, and a name after `!` is an exception. */
export function isHoldLabel(label: string, holdLabels: readonly string[]): boolean {
  // A label can be nothing but an emoji.
  const nameOf = (text: string) => wordsOf(text) || text.trim();
  const exceptions = new Set(
    holdLabels.flatMap((entry) => (entry.startsWith("!") ? nameOf(entry.slice(1)) : [])),
  );
  const listed = holdLabels.filter((entry) => !entry.startsWith("!")).map(nameOf);
  if (exceptions.has(nameOf(label))) return false;
  const words = ` ${wordsOf(label)} `;
  return [...NO_MERGE, ...UNFINISHED, ...PAUSED, ...listed].some((marker) => {
    if (exceptions.has(marker)) return false;
    if (!wordsOf(marker)) return marker !== "" && label.includes(marker);
    const at = words.indexOf(` ${marker} `);
    return at >= 0 && !DENIAL.test(words.slice(0, at + 1));
  });
}
