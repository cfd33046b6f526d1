import type { Documents } from "../store.ts";
import { AUTHORS, MAINTAINER, type Pull } from "../world/items.ts";
import type { World } from "../world/world.ts";

type Entry = { number: number; result: string };

/** The ledger is the thing under test here, so it is read as plain JSON. */
export function judgeTrust({ journal, pulls, storeLostAt = 0 }: World, documents: Documents): void {
  const entries = AUTHORS.flatMap(({ id }) => {
    const stored = documents.get(`forge.example/1/trust/account/${id}`)?.value;
    return (stored as { history: { entries: Entry[] } } | undefined)?.history.entries ?? [];
  });
  const entriesOf = (pull: Pull) => entries.filter(({ number }) => number === pull.number);
  const repository = documents.get("forge.example/1/repository")?.value as
    | { firstSeenAt?: string }
    | undefined;
  const firstSeenAt = Date.parse(repository?.firstSeenAt ?? "") || Number.POSITIVE_INFINITY;
  for (const pull of pulls) {
    const { number, state, head } = pull;
    const copies = pulls.filter((other) => other.state === "merged" && other.head === head);
    const credits = copies.flatMap(entriesOf).filter(({ result }) => result === "merged");
    const [entry, second] = entriesOf(pull);
    journal.require(!second && credits.length < 2, "no trust entry happens twice", `#${number}`);
    if (entry) journal.count("trust entry");
    if (pull.ending && Date.parse(pull.ending.at) <= storeLostAt) continue;
    if (isRight(pull, entry, firstSeenAt) || (!entry && state === "merged" && credits.length > 0)) continue;
    const detail = `#${number} is ${state}, and its trust entry is ${entry?.result ?? "missing"}`;
    journal.require(false, "every item reaches its right state", detail);
  }
}

function isRight(
  { state, ending, reopenedBy }: Pull,
  entry: Entry | undefined,
  firstSeenAt: number,
): boolean {
  // One that had ended when Reeve came is history.
  if (!entry) return state === "open" || Date.parse(ending?.at ?? "") <= firstSeenAt;
  // An author cannot shed an entry by reopening.
  if (state === "open") return !reopenedBy.includes(MAINTAINER);
  return (entry.result === "merged") === (state === "merged");
}
