import { expect, test } from "vitest";
import { healthy } from "../../../test/support/pull-facts.ts";
import { aComment } from "../../../test/support/pulls.ts";
import { marker } from "../../domain/own.ts";
import { discussionsOf } from "./for-review.ts";

test.each([
  ["It cannot be empty.", 2],
  ["/reeve ask Why?", 2],
  ["Only half of it is true.\n\n/reeve apply", 2],
  ["/reeve apply please", 0],
  ["Sure.\n\n/reeve remember Lists are never empty.", 0],
])("of %j and Reeve's reply, the next review is shown %i", (body, shown) => {
  const facts = healthy();
  const own = (topic: string) => aComment(`${marker(topic)}\nWords.`, "reeve-bot", { id: topic });
  facts.snapshot.threads = [
    { comments: [own("finding 1a2b3c4d"), aComment(body, "writer", { id: "said" })] },
  ];
  facts.snapshot.comments = [own("answer said")];
  expect(discussionsOf(facts).get("1a2b3c4d") ?? []).toHaveLength(shown);
});
