type Ended = { number: number; endedAt: string; updatedAt: string };

/**
 * Neither forge sorts by the time of the ending, but both sort by the last update, which is never earlier.
 * So a pull request is held back until no later page can hold one that ended after it.
 */
export async function* lastEndedFirst<T extends Ended>(pages: AsyncIterable<T[]>): AsyncIterable<T> {
  const timeOf = ({ endedAt }: T) => Date.parse(endedAt);
  const seen = new Set<number>();
  const unseen = (pulls: T[]) => pulls.filter(({ number }) => !seen.has(number) && seen.add(number));
  let held: T[] = [];
  for await (const page of pages) {
    const all = held.concat(page).sort((one, other) => timeOf(other) - timeOf(one));
    const ready = all.filter((pull) => timeOf(pull) >= Date.parse(page.at(-1)?.updatedAt ?? ""));
    held = all.slice(ready.length);
    yield* unseen(ready);
  }
  yield* unseen(held);
}

/** The first `limit` of them that were merged. No further page is read. */
export async function* firstMerged<T extends { isMerged: boolean }>(pulls: AsyncIterable<T>, limit: number) {
  if (limit < 1) return;
  let count = 0;
  for await (const pull of pulls) {
    if (!pull.isMerged) continue;
    yield pull;
    if (++count >= limit) return;
  }
}

/** The title that stood at a time, given the renamings, oldest first. */
export function titleAt(at: string, title: string, renamings: { at: string; from: string }[]): string {
  return renamings.find((renaming) => Date.parse(renaming.at) > Date.parse(at))?.from ?? title;
}
