// Apart from the handlers, so that a view can name an item without loading the loop.

/** In the order in which a sweep queues them. A fix goes by the number of its issue, or of the pull request that it is on. */
export const ITEM_KINDS = ["pull", "issue", "fix", "pull-fix", "train", "revert"] as const;
export type ItemKind = (typeof ITEM_KINDS)[number];
export type ItemRef = { kind: ItemKind; number: number };

/** Whether it goes by an issue's number, as opposed to a pull request's. */
export const isOnIssue = (kind: ItemKind) => kind === "issue" || kind === "fix";
