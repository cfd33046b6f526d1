import { z } from "zod";
import type { Account } from "../../../domain/account.ts";
import { botLogin, isInsider } from "../github/vocabulary.ts";
import { Flag, maybe, Text, Word } from "./values.ts";

const APP_PREFIX = "app/";

const Author = maybe(
  z.preprocess(
    (author) => (typeof author === "string" ? { login: author } : author),
    z.object({ login: Text, is_bot: Flag, __typename: Text }),
  ),
);
type Author = z.infer<typeof Author>;

/** The fields that say who wrote something. */
export const Authorship = z.object({ author: Author, authorAssociation: Word, viewerDidAuthor: Flag });
type Authorship = z.infer<typeof Authorship>;

/** What a file says of the people in it, gathered from everything that they wrote. */
export class People {
  readonly insiders = new Set<string>();
  readonly viewer: Account | undefined;
  /** gh marks an App as the item's author, but gives its bare name on a comment. */
  readonly #apps = new Set<string>();

  constructor(authorships: Authorship[]) {
    for (const { author } of authorships) {
      if (isApp(author)) this.#apps.add(bareName(author).toLowerCase());
    }
    for (const { author, authorAssociation, viewerDidAuthor } of authorships) {
      const account = this.accountOf(author);
      if (account && isInsider(authorAssociation)) this.insiders.add(account.id);
      if (account && viewerDidAuthor) this.viewer = account;
    }
  }

  /** A deleted account has an empty login, or `app/` as the item's author. */
  accountOf(author: Author): Account | null {
    const name = bareName(author);
    if (name === "") return null;
    const isBot = this.#apps.has(name.toLowerCase());
    const login = isBot ? botLogin(name) : name;
    return { id: login.toLowerCase(), login, isBot };
  }
}

function isApp({ login = "", is_bot, __typename }: Author = {}): boolean {
  return is_bot === true || __typename === "Bot" || login.startsWith(APP_PREFIX) || login.endsWith("[bot]");
}

function bareName({ login = "" }: Author = {}): string {
  return (login.startsWith(APP_PREFIX) ? login.slice(APP_PREFIX.length) : login).replace(/\[bot\]$/, "");
}
