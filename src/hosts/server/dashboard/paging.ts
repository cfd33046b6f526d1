const PAGE_SIZE = 50;

export type Paged<T> = { rows: T[]; total: number; page: number; pages: number };

/** A page number that is none, or is past the end, gives the nearest page. */
export function paged<T>(all: T[], asked: string | undefined): Paged<T> {
  const pages = Math.max(1, Math.ceil(all.length / PAGE_SIZE));
  const page = Math.min(Math.max(Math.trunc(Number(asked)) || 1, 1), pages);
  return { rows: all.slice((page - 1) * PAGE_SIZE, page * PAGE_SIZE), total: all.length, page, pages };
}
