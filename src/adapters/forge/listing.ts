export const MOST_RECENTLY_CLOSED = 50;

/** An item that is opened while the pages are read pushes another onto a second page. */
export function oldestFirst<T extends { number: number }>(items: T[]): T[] {
  const distinct = new Map(items.map((item) => [item.number, item]));
  return [...distinct.values()].sort((one, other) => one.number - other.number);
}
