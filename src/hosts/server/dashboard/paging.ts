const PAGE_SIZE = 15;

/** The search and the filters that differ from the defaults, as the parameters of an address. `q` holds the words. */
export type Asked = Record<string, string>;
export type Paged<T> = { rows: T[]; total: number; page: number; pages: number; asked: Asked };

/** A page number that is none, or is past the end, gives the nearest page. */
export function paged<T>(
  all: T[],
  wanted: string | undefined,
  asked: Asked = {},
  size = PAGE_SIZE,
): Paged<T> {
  const pages = Math.max(1, Math.ceil(all.length / size));
  const page = Math.min(Math.max(Math.trunc(Number(wanted)) || 1, 1), pages);
  return { rows: all.slice((page - 1) * size, page * size), total: all.length, page, pages, asked };
}
