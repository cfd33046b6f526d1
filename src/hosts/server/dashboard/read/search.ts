import { setImmediate } from "node:timers/promises";
import { signAt } from "../../../../domain/pull-sign.ts";
import type { Mask } from "../../../../text/secrets.ts";
import { conversationAt, type Item, pullAt } from "./items.ts";
import type { Records, Repository } from "./records.ts";

/** The rows that have every word in one of their texts, in any case. */
export type Search = <T>(rows: T[], words: string, textsOf: (row: T) => string[]) => Promise<T[]>;

const TEXTS_KEPT = 100_000;
const MASKED_AT_ONCE = 25;

const folded = (text: string) => text.normalize("NFC").toLowerCase();

/** It matches only what a page would show. Otherwise a masked secret could be guessed, a letter at a time. */
export function createSearch(mask: Mask): Search {
  const masked = new Map<string, string>();
  const remember = async (text: string) => {
    if (masked.size >= TEXTS_KEPT) masked.clear();
    if (masked.size % MASKED_AT_ONCE === 0) await setImmediate();
    const shown = await mask(text);
    masked.set(text, shown);
    return shown;
  };
  return async (rows, typed, textsOf) => {
    const words = [...new Set(folded(typed).match(/[^\s"“”]+/g))];
    if (words.length === 0) return rows;
    const hasAll = (texts: string[]) => {
      const text = folded(texts.join("\n"));
      return words.every((word) => text.includes(word));
    };
    const found = [];
    // Masking is slow, so it is kept for the rows that could match.
    for (const row of rows.filter((one) => hasAll(textsOf(one)))) {
      const shown: string[] = [];
      for (const text of textsOf(row)) shown.push(masked.get(text) ?? (await remember(text)));
      if (hasAll(shown)) found.push(row);
    }
    return found;
  };
}

export const itemTexts = ({ title, author }: Item) => (author === null ? [title] : [title, `@${author}`]);

/** `123`, `#123` or `!123`. */
export function numberIn(typed: string): number | undefined {
  const digits = /^[#!]?(\d{1,15})$/.exec(typed)?.[1];
  return digits === undefined ? undefined : Number(digits);
}

export type Numbered = Pick<Item, "kind" | "repository" | "number" | "url" | "title" | "state">;

/** Whatever has that number, open or ended. On some forges an issue and a pull request both can, and a sign tells which. */
export async function numbered(records: Records, repositories: Repository[], number: number, typed: string) {
  const found: Numbered[] = [];
  for (const one of repositories) {
    const request = { records, repositories: [one], number };
    for (const item of [await pullAt(request), await conversationAt(request)]) {
      if (!item || !(/^\d/.test(typed) || typed.startsWith(signAt(item.url)))) continue;
      const { kind, repository, url, title, state } = item;
      found.push({ kind, repository, number, url, title, state });
    }
  }
  return found;
}
