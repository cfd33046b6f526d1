export function count(amount: number, noun: string, plural = `${noun}s`): string {
  return `${amount.toLocaleString("en")} ${amount === 1 ? noun : plural}`;
}

export function dollarsText(dollars: number | null): string {
  if (dollars === null) return "price unknown";
  return dollars > 0 && dollars < 0.005 ? "under $0.01" : `$${dollars.toFixed(2)}`;
}

export function bytesText(bytes: number): string {
  if (bytes < 2 ** 10) return count(bytes, "byte");
  return bytes < 2 ** 20 ? `${(bytes / 2 ** 10).toFixed(1)} KB` : `${(bytes / 2 ** 20).toFixed(1)} MB`;
}

export function shortCommit(commit: string): string {
  return commit.slice(0, 7);
}

/** The start of a text, never ending in half a character: providers reject a lone surrogate. */
export function startOf(text: string, length: number): string {
  const splitsPair = (text.codePointAt(length - 1) ?? 0) > 0xffff;
  return text.slice(0, splitsPair ? length - 1 : length);
}

export function clip(text: string, maxLength: number): string {
  return text.length <= maxLength ? text : `${startOf(text, maxLength - 1)}…`;
}

export function sentence(text: string): string {
  const trimmed = text.trim();
  return /[.!?…]$/.test(trimmed) ? trimmed : `${trimmed}.`;
}
