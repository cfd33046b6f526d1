import { expect, test } from "vitest";
import { aLesson } from "../../test/support/lessons.ts";
import { type Order, obeyed } from "./obey.ts";
import { MAX_LESSONS, NO_LESSONS } from "./record.ts";
import { lessonList } from "./wording.ts";

const anOrder = (order: Partial<Order> = {}): Order => ({
  id: "11111111",
  name: "remember",
  words: "Use tabs.",
  findings: [],
  isEdited: false,
  by: "maintainer",
  at: "2027-01-05T10:00:00Z",
  url: "https://forge.test/acme/widgets/pull/7#c2",
  ...order,
});
const dismissing = (...sources: string[]): Partial<Order> => ({
  name: "dismiss",
  findings: sources.map((source) => ({
    id: "22222222",
    path: "a.ts",
    line: 1,
    severity: "major",
    source,
    message: "Spaces.",
  })),
});
const OLD = "0a1b2c3d";
const known = { ...NO_LESSONS, lessons: [aLesson({ id: OLD })] };

test.each<[string, Partial<Order>, string[], RegExp]>([
  ["a lesson", {}, [OLD, "11111111"], /> Use tabs\.\n.*`\/reeve forget 11111111`/s],
  ["its paths are repeated", { words: "in *.ts: Tabs." }, [OLD, "11111111"], /changes to `\*\*\/\*\.ts`/],
  ["a second command is not lost in silence", { isFollowed: true }, [OLD, "11111111"], /Only the first/],
  ["the same words again", { words: aLesson().text }, [OLD], /already has that as lesson `0a1b2c3d`/],
  ["an edited comment", { isEdited: true }, [OLD], /edited/],
  ["a dismissal's reason", dismissing("model:quality"), [OLD, "11111111"], /`a\.ts`: Spaces\./],
  ["a rule's finding", dismissing("rule:secret"), [OLD], /comes from a rule/],
  ["a security finding among others", dismissing("model:tests", "model:security"), [OLD], /about security/],
  ["an unknown finding", dismissing(), [OLD], /no such finding/],
  ["forgetting", { name: "forget", words: "`0A1B2C3D`" }, [], /Forgot lesson `0a1b2c3d`/],
  [
    "an id that is spared",
    { name: "forget", words: `33333333 but keep ${OLD}` },
    [OLD],
    /no lesson `33333333`/,
  ],
  ["forgetting with no id", { name: "forget", words: "everything" }, [OLD], /Nothing was forgotten/],
])("%s", (_name, order, ids, reply) => {
  const { lessons, receipts } = obeyed(known, anOrder(order));
  expect(lessons.map(({ id }) => id)).toEqual(ids);
  expect(receipts).toMatchObject([{ reply: expect.stringMatching(reply) }]);
});

test("a forgotten lesson stays forgotten, even once its receipt has made way", () => {
  let state = obeyed(obeyed(NO_LESSONS, anOrder()), anOrder({ id: "f", name: "forget", words: "11111111" }));
  expect(obeyed(state, anOrder())).toBe(state);
  for (let index = 0; index < 400; index++)
    state = obeyed(
      state,
      anOrder({ id: `${index}`, name: "lessons", at: new Date(2e12 + index).toISOString() }),
    );
  expect(state.receipts).toHaveLength(300);
  expect(obeyed(state, anOrder()).lessons).toEqual([]);
});

test("a full store says so and drops nothing, and its list fits a comment", () => {
  const lessons = Array.from({ length: MAX_LESSONS }, () => aLesson({ text: "word ".repeat(200) }));
  expect(obeyed({ ...NO_LESSONS, lessons }, anOrder())).toMatchObject({
    lessons,
    receipts: [{ reply: expect.stringContaining("No lesson was stored: this repository has 200 lessons") }],
  });
  expect(lessonList(lessons).length).toBeLessThan(60_000);
  expect(lessonList(lessons)).toMatch(/and \d+ older/);
});
