import { ServiceError } from "../../../domain/errors.ts";
import type { Reply } from "./replies.ts";

export const PAGE_SIZE = 100;

/** Some releases, such as 17.9, answer 500 when asked for more than 30 of a merge request's diffs. */
export const pageSizeOf = (path: string) => (path.endsWith("/diffs") ? 25 : PAGE_SIZE);

const CURSORS = ["page", "page_token", "cursor", "id_after", "id_before"];

/**
 * The query that asks for the next page, if there is one. Only the cursor is taken from `Link`: its address
 * may be another host's, and behind a proxy often is. A short page is no end, as GitLab hides items after the cut.
 */
export function nextCursor({ headers }: Reply): string | undefined {
  const link = /<[^>?]*\?([^>]*)>\s*;\s*rel="next"/.exec(headers.get("link") ?? "")?.[1];
  const cursor = [...new URLSearchParams(link)].filter(([name]) => CURSORS.includes(name));
  if (cursor.length > 0) return String(new URLSearchParams(cursor));
  const page = headers.get("x-next-page");
  return page ? `page=${encodeURIComponent(page)}` : undefined;
}

/** Rejects a page after which the list would lack something. */
export function checkPage(reply: Reply, previous: Reply | undefined, isFull: boolean): void {
  if (isFull && !reply.headers.has("link") && !reply.headers.has("x-next-page")) {
    throw new ServiceError({
      message: `The reply to ${reply.call} has no Link header. Let it through the proxy in front of GitLab.`,
      transient: false,
    });
  }
  // An item that left an earlier page has pulled an unread one back into it.
  const hasShrunk = previous && totalOf(reply) < totalOf(previous);
  const isStuck = previous && nextCursor(reply) === nextCursor(previous);
  if (hasShrunk || isStuck) {
    throw new ServiceError({ message: `The list at ${reply.call} changed as it was read.`, transient: true });
  }
}

/** Not a number where GitLab does not count. */
const totalOf = ({ headers }: Reply) => Number.parseInt(headers.get("x-total") ?? "", 10);
