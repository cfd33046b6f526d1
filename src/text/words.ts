export function count(amount: number, noun: string, plural = `${noun}s`): string {
  return `${amount.toLocaleString("en")} ${amount === 1 ? noun : plural}`;
}

export function dollarsText(dollars: number | null): string {
  if (dollars === null) return "price unknown";
  return dollars > 0 && dollars < 0.005 ? "under $0.01" : `$${dollars.toFixed(2)}`;
}

export function shortCommit(commit: string): string {
  return commit.slice(0, 7);
}

/** Cuts by code points, so that no surrogate pair is split. */
export function clip(text: string, maxLength: number): string {
  if (text.length <= maxLength) return text;
  return `${text.slice(0, maxLength - 1).replace(/[\uD800-\uDBFF]$/, "")}…`;
}

export function sentence(text: string): string {
  const trimmed = text.trim();
  return /[.!?…]$/.test(trimmed) ? trimmed : `${trimmed}.`;
}
