import { expect, test } from "vitest";
import { NO_USAGE } from "../../domain/review.ts";
import { askAboutReply } from "./ask.ts";
import { isOnlyKeyword } from "./read.ts";

/** What comes of a model that calls the comment settled, by the words "it works". */
async function read(body, change = {}, isByCreator = true) {
  const answer = {
    summary: "",
    status: "settled",
    quote: "it works",
    wantsPerson: false,
    vulnerability: false,
  };
  const text = JSON.stringify({ ...answer, ...change });
  const model = { name: "test/model", ask: async () => ({ usage: NO_USAGE, text }) };
  const reply = { body, isByCreator, completionKeywords: [] };
  return (await askAboutReply(reply, model, async (words) => words)).answer;
}

test.each([
  ["their own words", "Now **it works**!", {}, true],
  ["their words below a quote", "On 3 Jan 2022, A wrote:\n> Try 2.0\n\nIt works.", {}, true],
  ["a quote", "> It works\n\nHm.", {}, false],
  ["a mail's tail", "Hm.\n\nOn 3 Jan 2022, A wrote:\nIt works.", {}, false],
  ["hidden words", "Hm. <!-- it works -->", {}, false],
  ["no words", "It works.", { quote: "" }, false],
  ["a comment too long to be shown whole", `It works. ${"And so on. ".repeat(2_000)}`, {}, false],
  ["a wish for a person", "It works.", { wantsPerson: true }, false],
])("the model's word that it is settled, on %s", async (_name, body, change, isSettled) => {
  expect(await read(body, change)).toMatchObject({ isSettled, needsAnswer: !isSettled });
});

test("a second person settles nothing", async () => {
  expect(await read("It works.", {}, false)).toMatchObject({ isSettled: false, needsAnswer: false });
});

test.each([
  ["Thanks a lot!", true],
  ["Thanks!\n\n--\nIt still fails.", false],
  ["> Thanks", false],
  ["~~Done~~", false],
  ["`done`", false],
  ["```\ndone\n```", false],
  ["    done", false],
  ["- [ ] done", false],
])("a bare keyword needs no model: %j", (body, expected) => {
  expect(isOnlyKeyword(body, ["thanks", "done"])).toBe(expected);
});
