import { z } from "zod";
import type { DocumentKind } from "../engine/documents.ts";
import { History, NO_HISTORY } from "./history.ts";
import { Revert } from "./reverts.ts";

const format = z.literal(1);

const AccountRecord = z.object({
  format,
  login: z.string(),
  formerLogins: z.array(z.string()),
  /** Since when the forge has shown it under that login. Unset, the login is only an issuer's word. */
  namedAt: z.string().optional(),
  history: History,
  /** Its entries have filled it, and those of further pull requests are in `ENTRY_PAGE`s. */
  isContinued: z.literal(true).optional(),
});
export type AccountRecord = z.infer<typeof AccountRecord>;
export const ACCOUNT: DocumentKind<AccountRecord> = {
  schema: AccountRecord,
  empty: { format: 1, login: "", formerLogins: [], history: NO_HISTORY },
};

/** More of an account's entries: those whose numbers lie in one thousand. */
const EntryPage = z.object({ format, entries: History.shape.entries });
export const ENTRY_PAGE: DocumentKind<z.infer<typeof EntryPage>> = {
  schema: EntryPage,
  empty: { format: 1, entries: [] },
};

const LoginRecord = z.object({
  format,
  /** The first account seen with this login. Whoever takes the login later inherits nothing. */
  boundTo: z.string().optional(),
  /** What is known of the login, until it has moved to that account. */
  waiting: History,
});
export const LOGIN: DocumentKind<z.infer<typeof LoginRecord>> = {
  schema: LoginRecord,
  empty: { format: 1, waiting: NO_HISTORY },
};

/** Apart from the entries, so that it does not matter which of the two Reeve learns of first. */
const RevertsRecord = z.object({ format, reverts: z.array(Revert) });
export const REVERTS: DocumentKind<z.infer<typeof RevertsRecord>> = {
  schema: RevertsRecord,
  empty: { format: 1, reverts: [] },
};

/** The pull requests that were merged at one head commit, oldest first, each with its author's id. */
const MergedHead = z.object({ format, claims: z.array(z.object({ id: z.string(), number: z.int() })) });
export const MERGED_HEAD: DocumentKind<z.infer<typeof MergedHead>> = {
  schema: MergedHead,
  empty: { format: 1, claims: [] },
};

/** Kept under a repository's name: its id, and whom its own policy lets read its ledger. */
const NameRecord = z.object({ format, id: z.string().optional(), sharesWith: z.array(z.string()) });
export const NAME: DocumentKind<z.infer<typeof NameRecord>> = {
  schema: NameRecord,
  empty: { format: 1, sharesWith: [] },
};
