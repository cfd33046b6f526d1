import { answer } from "./replies.ts";

type Meaning = "settled" | "needs-answer" | "no-answer" | "person" | "vulnerability";

const USUAL: Record<string, Meaning> = {
  "Works now": "settled",
  "that fixed it": "settled",
  "a human": "person",
  "Nice to see": "no-answer",
};

/** The answer to a request to read a comment on an issue. It means what the first phrase that it holds does. */
export function replyReadingOf(prompt: string, meanings: Record<string, Meaning> = {}) {
  const comment = prompt.slice(prompt.lastIndexOf("The new comment, from"));
  const [quote = "", meaning = "needs-answer"] =
    [...Object.entries(meanings), ...Object.entries(USUAL)].find(([words]) => comment.includes(words)) ?? [];
  const [wantsPerson, vulnerability] = [meaning === "person", meaning === "vulnerability"];
  const status = wantsPerson || vulnerability ? "no-answer" : meaning;
  return { summary: `They mean "${meaning}".`, status, quote, wantsPerson, vulnerability };
}

export const readsReplies =
  (meanings: Record<string, Meaning> = {}) =>
  ({ prompt }: { prompt: string }) =>
    answer(replyReadingOf(prompt, meanings));
