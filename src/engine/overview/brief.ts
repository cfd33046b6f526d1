const MAX_LENGTH = 400;

/** Cuts between words: half a secret would no longer be known for one when it is masked. */
export function brief(text: string): string {
  if (text.length <= MAX_LENGTH) return text;
  const lastGap = text.slice(0, MAX_LENGTH).search(/\s\S*$/);
  return `${text.slice(0, Math.max(lastGap, 0))}…`;
}
