import type { Documents } from "../store.ts";
import { AUTHORS, MAINTAINER, type Pull, topicOf } from "../world/items.ts";
import type { World } from "../world/world.ts";

type Entry = { number: number; result: string };

/** The ledger is the thing under test here, so it is read as plain JSON. */
export function judgeTrust({ journal, pulls, storeLostAt = 0 }: World, documents: Documents): void {
  const entries = AUTHORS.flatMap(({ id }) => {
    const stored = documents.get(`forge.example/1/trust/account/${id}`)?.value;
    return (stored as { history: { entries: Entry[] } } | undefined)?.history.entries ?? [];
  });
  const entriesOf = (pull: Pull) => entries.filter(({ number }) => number === pull.number);
  for (const pull of pulls) {
    const { number, state, head, reopenedBy } = pull;
    const copies = pulls.filter((other) => other.state === "merged" && other.head === head);
    const credits = copies.flatMap(entriesOf).filter(({ result }) => result === "merged");
    const [entry, second] = entriesOf(pull);
    journal.require(!second && credits.length < 2, "no trust entry happens twice", `#${number}`);
    if (entry) journal.count("trust entry");
    if (pull.ending && Date.parse(pull.ending.at) <= storeLostAt) continue;
    if (isRight(pull, entry) || (!entry && state === "merged" && credits.length > 0)) continue;
    // No listing shows that one which is counted already has been reopened and has ended again.
    const isSecondEnding = state !== "open" && reopenedBy.length > 0;
    const detail = `#${number} is ${state}, and its trust entry is ${entry?.result ?? "missing"}`;
    journal.require(isSecondEnding, "every item reaches its right state", detail);
    journal.count("window: a second ending");
  }
}

function isRight({ state, comments, reopenedBy }: Pull, entry: Entry | undefined): boolean {
  // One that came and went between two looks was never Reeve's to count.
  if (!entry) return state === "open" || !comments.some(topicOf);
  // An author cannot shed an entry by reopening.
  if (state === "open") return !reopenedBy.includes(MAINTAINER);
  return (entry.result === "merged") === (state === "merged");
}
