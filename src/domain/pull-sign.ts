/** What comes before a pull request's number. It is `!` where issues have numbers of their own, and `#7` would link one. */
export type PullSign = "#" | "!";

export const pullRef = (number: number | string, sign: PullSign = "#") => `${sign}${number}`;

/** For whoever has an item's web address, and no forge to ask. */
export const signAt = (url: string | null | undefined): PullSign =>
  /\/-\/merge_requests\/\d+$/.test(url ?? "") ? "!" : "#";

/** Of an issue or a pull request. */
export const refOf = ({ number, url }: { number: number | string; url?: string | null | undefined }) =>
  pullRef(number, signAt(url));
