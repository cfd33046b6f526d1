import fc from "fast-check";
import { expect, test } from "vitest";
import { isSettled, wantsPerson } from "./read.ts";

// The replies are invented, and model-labelled.
const KEYWORDS = ["thank you", "thanks", "done", "complete", "finished"];
const says = (body, keywords = KEYWORDS) =>
  isSettled(body, keywords) ? "settled" : wantsPerson(body) ? "wants-person" : "more";

test.each([
  "Can I talk to a human?",
  "I want a real person.",
  "Could a maintainer take a look?",
  "Please stop replying.",
  "Stop.",
  "human please",
  "This isn't helping, get me a human",
  "I'd like a maintainer to look at this.",
  "Is there a human I can talk to?",
  "I'll wait for a maintainer.",
  "Bot, go away",
  "Can someone from the team look at this?",
  "Not helpful. Please escalate.",
  "Thanks, but I would rather speak with a person",
  "I need to speak to an actual human being",
  "This needs a human.",
  "no bots please, I need a human",
  "I don't want to talk to a bot",
  "Are you a bot? I want to talk to someone real.",
  "can i speak to someone",
  "Please let a human handle this",
  "I'd prefer an answer from a maintainer",
  "stop spamming me",
  "Could one of the maintainers weigh in?",
  "Please ping a maintainer.",
  "I need human help",
  "Please don't reply anymore, bot.",
  "Requesting human review.",
])("%j asks for a person", (body) => {
  expect(says(body)).toBe("wants-person");
});

test.each([
  "I don't need a human, just the command.",
  "I don't want to talk to a human.",
  "I need a human-readable date.",
  "The workers hang and stop responding.",
  "I'm a maintainer of the Debian package.",
  "I want to talk to the maintainers of the upstream library first.",
  "> Can I talk to a human?",
])("%j asks for nobody", (body) => {
  expect(says(body)).toBe("more");
});

test.each([
  ["OK!", ["ok"], "settled"],
  ["OK!", KEYWORDS, "more"],
  ["broken", ["ok"], "more"],
  ["not ok", ["ok"], "more"],
  ["完了しました。", ["完了"], "settled"],
  ["未完了", ["完了"], "more"],
  ["了解です、ありがとうございます", ["了解", "ありがとう"], "settled"],
  ["ＤＯＮＥ", ["Done"], "settled"],
  ["Thank you 🙏", ["thank you"], "settled"],
  ["👍", ["👍"], "settled"],
  ["👍", KEYWORDS, "more"],
  ["Thanks 👎", KEYWORDS, "more"],
  ["@done", KEYWORDS, "more"],
  ["anything", [".*"], "more"],
  ["Thanks!", ["done"], "more"],
  ["Gracias", ["done"], "more"],
  ["It works now", [], "settled"],
])("%j with the keywords %j is %s", (body, keywords, expected) => {
  expect(says(body, keywords)).toBe(expected);
});

test.each([
  ["a quote", (words) => `> ${words}`],
  ["an HTML quote", (words) => `<blockquote>\n\n${words}\n\n</blockquote>`],
  ["a fence", (words) => `~~~\n${words}\n~~~`],
  ["a code span", (words) => `\`${words}\``],
  ["a folded section", (words) => `<details>\n\n${words}\n\n</details>`],
  ["struck text", (words) => `~~${words}~~`],
  ["an HTML comment", (words) => `<!-- ${words} -->`],
  ["a log line", (words) => `2024-05-01 10:00:00 app: ${words}`],
  ["an old mail under its headers", (words) => `From: Reeve\nSent: Monday\nTo: me\n\n${words}`],
  ["an old mail in German", (words) => `Am 03.01.2022 um 10:00 schrieb Reeve:\n\n${words}`],
  ["an old mail in Russian", (words) => `пн, 3 янв. 2022 г. в 10:00, A <a@example.com>:\n\n${words}`],
  ["an old mail below a signature", (words) => `--\nAda\n\nOn 3 Jan 2022, A wrote:\n${words}`],
  ["an unmarked old mail", (words) => `On Mon, 3 Jan 2022, A <a@example.com>\nwrote:\n\n${words}`],
])("%s neither settles nor objects", (_name, wrap) => {
  expect(says(wrap("It works now"))).toBe("more");
  expect(says(`It works now.\n\n${wrap("It still fails")}`)).toBe("settled");
});

test.each([
  ["Here it is.", "It works now", "more"],
  ["Thanks!", "It still fails", "more"],
  ["It works now.", "Ada Lovelace\nAnalytical Engines Ltd", "settled"],
])("what is below -- can object, and cannot settle: %j, %j", (above, below, expected) => {
  expect(says(`${above}\n\n-- \r\n${below}`)).toBe(expected);
});

test("words below a quoted mail are the author's", () => {
  expect(says("Thanks!\n\nOn 3 Jan 2022, A wrote:\n> Try 2.0\n\nIt still fails.")).toBe("more");
});

test("an oversized comment is not read", () => {
  expect(says(`It works now.${"\n".repeat(64_000)}`)).toBe("more");
});

test("whatever comes first, a comment that ends in a standing failure never settles", () => {
  const pieces = fc.constantFrom(
    "Thanks!",
    "Works now.",
    "Closing.",
    "Ya funciona.",
    "解决了。",
    "Done,",
    "but",
  );
  fc.assert(
    fc.property(fc.array(pieces), (start) => says(`${start.join(" ")} it still fails`) === "more"),
    { seed: 1 },
  );
});
