/** Ended pull requests, and the time of update that no item on a later page exceeds. */
type Page<T> = { pulls: T[]; updatedAt: string };

/**
 * Neither forge sorts by the time of the ending, but both sort by the last update, which is never earlier.
 * So a pull request is held back until no later page can hold one that ended after it.
 */
export async function* lastEndedFirst<T extends { number: number }>(
  pages: AsyncIterable<Page<T>>,
  endOf: (pull: T) => string,
  limit = Number.POSITIVE_INFINITY,
) {
  if (limit < 1) return;
  const seen = new Set<number>();
  for await (const pull of inOrder(pages, (one) => Date.parse(endOf(one)))) {
    if (seen.has(pull.number)) continue;
    yield pull;
    if (seen.add(pull.number).size >= limit) return;
  }
}

async function* inOrder<T>(pages: AsyncIterable<Page<T>>, timeOf: (pull: T) => number) {
  let held: T[] = [];
  for await (const { pulls, updatedAt } of pages) {
    const all = held.concat(pulls).sort((one, other) => timeOf(other) - timeOf(one));
    const settled = all.filter((pull) => timeOf(pull) >= Date.parse(updatedAt));
    held = all.slice(settled.length);
    yield* settled;
  }
  yield* held;
}

/** The title that stood at a time, given the renamings, oldest first. */
export function titleAt(at: string, title: string, renamings: { at: string; from: string }[]): string {
  return renamings.find((renaming) => Date.parse(renaming.at) > Date.parse(at))?.from ?? title;
}
