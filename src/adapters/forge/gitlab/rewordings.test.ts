import { expect, test } from "vitest";
import { descriptionEdits, renamings } from "./rewordings.ts";

const notes = (body: string, system = true) => [{ body, system, created_at: "then" }];

test.each([
  "changed title from **Fix {-a < b-}** to **Fix {+it+}**",
  '<p>changed title from <code class="idiff">Fix <span class="idiff left right deletion">a &lt; b</span></code> to <code class="idiff">Fix it</code></p>',
])("the old title is read from %j", (body) => {
  expect(renamings(notes(body))).toEqual([{ at: "then", from: "Fix a < b" }]);
  expect(renamings(notes(body, false))).toEqual([]);
});

test.each([
  "changed the description",
  "marked the checklist item **Agreed** as completed",
  "marked the task table item **Agreed** as incomplete",
])("%j is an edit of the description", (body) => {
  expect(descriptionEdits(notes(body))).toEqual(["then"]);
});
