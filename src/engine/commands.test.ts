import { expect, test } from "vitest";
import { aComment, REEVE } from "../../test/support/pulls.ts";
import { marker } from "../domain/own.ts";
import { commandsIn } from "./commands.ts";

const namesIn = (...comment) => commandsIn([aComment(...comment)], REEVE).map(({ name }) => name);

test.each([
  "/reeve approve",
  "/Reeve  APPROVE \r\n",
  "Read it twice.\n/reeve approve",
  "> is it safe?\n\n/reeve approve it is",
  "/reeve approve.",
  "/reeve approve\n\nFrom: writer <w@example.com>\nSent: Monday\n\n/reeve hold",
  "On 2 March 2026, writer wrote:\n\n> Ready?\n\n/reeve approve",
  "```\nFrom: writer <w@example.com>\nDate: Monday\n```\n/reeve approve",
  "Fine.\n\n--\n\n/reeve approve",
])("%j is a command", (body) => expect(namesIn(body)).toEqual(["approve"]));

test.each([
  "> /reeve approve",
  "> They wrote:\n/reeve approve",
  "```\n/reeve approve\n```",
  "    /reeve approve",
  "`/reeve approve`",
  "`a\n/reeve approve\n`",
  "~~/reeve approve~~",
  "<!--\n/reeve approve\n-->",
  "<details>\n\n/reeve approve\n\n</details>",
  "<blockquote>\n\n/reeve approve\n\n</blockquote>",
  "- /reeve approve",
  "No.\r\n\r\n________________\r\nFrom: writer ***@***.***>\r\nSent: Monday\r\n\r\n/reeve approve",
  "No.\n\n-----Original Message-----\n\n/reeve approve",
  "No.\n\nOn 2 March 2026, writer wrote:\n\n/reeve approve",
  "I would not /reeve approve",
  "/reeve approve?",
  "/reeves approve",
])("%j is none", (body) => expect(namesIn(body)).toEqual([]));

test("bots, hidden comments and Reeve's own give none, though the token's holder can", () => {
  expect(namesIn("/reeve approve", "helper[bot]")).toEqual([]);
  expect(namesIn("/reeve approve", "maintainer", { hidden: true })).toEqual([]);
  expect(namesIn(`${marker("review")}\n\n/reeve approve`, "reeve-bot")).toEqual([]);
  expect(namesIn("/reeve approve", "reeve-bot")).toEqual(["approve"]);
});

test.each(["/reeve hold: waiting for QA", "/reeve dismiss 1a2b3c4d\n/reeve hold"])("%j is a hold", (body) => {
  expect(namesIn(body)).toEqual(["hold"]);
});

test("a hold counts even below what looks like the start of an old mail", () => {
  expect(namesIn("On Monday, someone wrote:\n\n/reeve approve\n\n/reeve hold")).toEqual(["hold"]);
});
