import { expect, test } from "vitest";
import { ServiceError } from "../domain/errors.ts";
import { reactionEffects, refusalReplies, whyUnknown, withReceipts } from "./receipts.ts";
import { commonSending } from "./writes.ts";

const NOW = new Date("2026-03-01T12:00:00Z");
const given = (id: string, { createdAt = "2026-03-01T11:59:00Z", ...change } = {}) => ({
  comment: { id, url: "", createdAt },
  name: "approve",
  by: "ana",
  role: "maintainer",
  refusal: "it is too late",
  isNew: true,
  ...change,
});
const reactionsTo = (commands, record = {}) =>
  reactionEffects(commands, record, NOW).flatMap(({ receipts }) => receipts);

test.each([
  ["one that is taken", { refusal: null }, ["taken"], 0],
  ["a maintainer's refusal", {}, ["refused"], 1],
  ["the author's", { role: "author" }, ["refused"], 1],
  ["a stranger's", { role: "stranger" }, ["refused"], 0],
  ["one from before yesterday", { createdAt: "2026-02-27T12:00:00Z" }, [], 0],
  ["one that an earlier release judged", { isNew: false }, [], 0],
])("%s", (_name, change, reactions, replies) => {
  const commands = [given("1", change)];
  expect(reactionsTo(commands).map(({ reaction }) => reaction)).toEqual(reactions);
  expect(refusalReplies(commands, NOW)).toHaveLength(replies);
});

test("a flood gets a bounded answer, and leaves a maintainer theirs", () => {
  const flood = ["stranger", "author"].flatMap((role) =>
    Array.from({ length: 500 }, (_, index) => given(`${role}${index}`, { role })),
  );
  const commands = [...flood, given("last")];
  const ids = reactionsTo(commands).map(({ id }) => id);
  expect([ids.length, ids.at(-1)]).toEqual([51, "last"]);
  expect(refusalReplies(commands, NOW).map(({ id }) => id)).toEqual(
    [0, 1, 2, 3, 4].map((index) => `author${index}`).concat("last"),
  );
});

test("a command gets one reaction, however many follow it", () => {
  const commands = Array.from({ length: 500 }, (_, index) => given(String(index)));
  const record = withReceipts(
    {},
    commands.map(({ comment }) => comment),
  );
  expect(reactionsTo([...commands, given("new")], record).map(({ id }) => id)).toEqual(["new"]);
});

test.each([true, false])("a reaction that fails ends no visit (transient: %s)", async (transient) => {
  const react = () => Promise.reject(new ServiceError({ message: "No.", transient }));
  const write = { kind: "react", receipts: reactionsTo([given("1")]) };
  const [, , send] = commonSending(write, { kind: "pull", number: 1 }, { comments: { react } });
  expect(await send(async () => {})).toMatchObject({ outcome: "refused" });
});

test.each([
  ["aprove", /mean `\/reeve approve`\?$/],
  ["exp", /mean `\/reeve explain`\?$/],
  ["ok", /here are `\/reeve approve`, `\/reeve ask`, `\/reeve explain`$/],
])("the unknown command %s", (name, words) => {
  expect(whyUnknown(name, ["approve", "ask", "explain"])).toMatch(words);
});
