// Conditions as Markdown, each with the way to its cause.
import { cureOf, type Unmet } from "../domain/condition.ts";
import type { PullRequest } from "../domain/pull.ts";
import { disarm } from "../text/bot-commands.ts";
import { groupBy } from "../text/group-by.ts";
import { inlineText } from "../text/markdown-safe.ts";

const MAX_QUOTE = 120;
/** A secret that its writer takes out again would live on in the history of Reeve's comment. */
const TOKEN_LIKE = /[\w+/=-]{20,}/g;
const MAX_ADDRESS = 300;

const LINK_WORDS: Partial<Record<Unmet["kind"], string>> = {
  thread: "thread",
  "changes-requested": "review",
};

/** No line stands twice, and holds with one cure are listed under it. */
export function holdList(holds: Unmet[], pull: Pick<PullRequest, "url">, most: number): string {
  const all = holds.map((hold) => ({ cause: causeOf(hold, pull), cure: inlineText(cureOf(hold), 400) }));
  const distinct = [...new Map(all.map((one) => [`${one.cause} ${one.cure}`, one])).values()];
  const lines = [...groupBy(distinct.slice(0, most), ({ cure }) => cure)].flatMap(([cure, group]) =>
    cure && group.length > 1
      ? [`- ${cure}`, ...group.map(({ cause }) => `  - ${cause}`)]
      : group.map(({ cause }) => `- ${cause} ${cure}`.trimEnd()),
  );
  return [...lines, ...(distinct.length > most ? [`- and ${distinct.length - most} more`] : [])].join("\n");
}

function causeOf({ why, quote, url, kind }: Unmet, pull: Pick<PullRequest, "url">): string {
  const reason = inlineText(why, 400);
  const quoted = inlineText(
    quote?.replace(TOKEN_LIKE, (run) => (/\d/.test(run) ? "…" : run)) ?? "",
    MAX_QUOTE,
  );
  const address = url && url !== pull.url && addressOf(url, pull.url);
  if (!quoted && !address) return reason;
  const link = address
    ? ` ([${LINK_WORDS[kind] ?? (address.startsWith(pull.url) ? "comment" : "details")}](${address}))`
    : "";
  return `${reason.replace(/\.$/, "")}${quoted && `: “${quoted}”`}${link}.`;
}

/** Whoever reports a check chooses its address. Gitea gives that of its own jobs without a host. */
function addressOf(url: string, base: string): string | undefined {
  if (!URL.canParse(url, base)) return undefined;
  const { protocol, username, password, href } = new URL(url, base);
  if (!/^https?:$/.test(protocol) || username || password) return undefined;
  const address = href.replace(/[()[\]`\\|@]/g, (sign) => `%${sign.charCodeAt(0).toString(16)}`);
  return address.length <= MAX_ADDRESS && disarm(address) === address ? address : undefined;
}
