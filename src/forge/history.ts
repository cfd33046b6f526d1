type Merged = { number: number; mergedAt: string };

/** Merged pull requests, and the time of update that no item on a later page exceeds. */
export type MergedPage<T> = { pulls: T[]; updatedAt: string };

/**
 * Neither forge sorts by the time of the merge, but both sort by the last update, which is never earlier.
 * So a pull request is held back until no later page can hold one that was merged after it.
 */
export async function* lastMergedFirst<T extends Merged>(pages: AsyncIterable<MergedPage<T>>, limit: number) {
  if (limit < 1) return;
  const seen = new Set<number>();
  for await (const pull of inOrder(pages)) {
    if (seen.has(pull.number)) continue;
    yield pull;
    if (seen.add(pull.number).size >= limit) return;
  }
}

async function* inOrder<T extends Merged>(pages: AsyncIterable<MergedPage<T>>) {
  const timeOf = (pull: T) => Date.parse(pull.mergedAt);
  let held: T[] = [];
  for await (const { pulls, updatedAt } of pages) {
    const all = held.concat(pulls).sort((one, other) => timeOf(other) - timeOf(one));
    const settled = all.filter((pull) => timeOf(pull) >= Date.parse(updatedAt));
    held = all.slice(settled.length);
    yield* settled;
  }
  yield* held;
}

/** The start of a list whose pages are numbered from 1. */
export async function firstItems<T>(
  limit: number,
  largestPage: number,
  readPage: (page: number, size: number) => Promise<T[]>,
): Promise<T[]> {
  const size = Math.min(limit, largestPage);
  const pages: T[][] = [];
  while (pages.length * size < limit && (pages.at(-1)?.length ?? size) === size) {
    pages.push(await readPage(pages.length + 1, size));
  }
  return pages.flat().slice(0, limit);
}
