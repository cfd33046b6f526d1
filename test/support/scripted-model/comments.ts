import { answer } from "./replies.ts";

/** What a text means: a stance, or that it takes back all that its writer objected to before. */
export type Meaning = "none" | "change" | "wait" | "withdraws";

const NEW_TEXT = /^New text (\d+) \(.*\):\n<(untrusted-\w+)>\n([\s\S]*?)\n<\/\2>$/gm;

const textsIn = (prompt: string) =>
  Array.from(prompt.matchAll(NEW_TEXT), ([, number, , body]) => ({ number: Number(number), body }));

/** The answer to a request to read comments. A text means what the first phrase that it holds does, or else nothing. */
export function readingsOf(prompt: string, meanings: Record<string, Meaning> = {}) {
  const readings = textsIn(prompt).map(({ number, body }) => {
    const [phrase = "", meaning = "none"] =
      Object.entries(meanings).find(([words]) => body.includes(words)) ?? [];
    const withdraws =
      meaning === "withdraws" ? Array.from({ length: number - 1 }, (_, index) => index + 1) : [];
    const stance = meaning === "withdraws" ? "none" : meaning;
    return { text: number, summary: `They mean "${meaning}".`, stance, withdraws, quote: phrase };
  });
  return { readings };
}

export const understands =
  (meanings: Record<string, Meaning> = {}) =>
  ({ prompt }: { prompt: string }) =>
    answer(readingsOf(prompt, meanings));
