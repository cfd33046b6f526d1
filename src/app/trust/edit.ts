import { UsageError } from "../../domain/errors.ts";
import { findContributor, forgetContributor, markContributor } from "../../trust/contributors.ts";
import { plainLogin } from "../../trust/history.ts";
import type { Host } from "../host.ts";
import { forgeIfAny } from "../target.ts";
import { checkLogin, type TrustOptions, withTrust } from "./open.ts";

export async function mark(host: Host, login: string, mark: "vouched" | "blocked", options: TrustOptions) {
  checkLogin(login);
  return withTrust(host, options, forgeIfAny, async ({ ledger, forge, now }) => {
    const account = await forge?.people.find(plainLogin(login));
    if (account) await ledger.see(account, now.toISOString());
    const contributor = await findContributor(ledger, login, account);
    if (forge && contributor.namedAt === undefined) {
      throw new UsageError({
        place: login,
        problem: `no such account on ${forge.host}`,
        cure: "Check the spelling.",
      });
    }
    await markContributor(ledger, contributor, mark);
    return { login: contributor.login, mark };
  });
}

export async function forget(host: Host, login: string, options: TrustOptions) {
  checkLogin(login);
  return withTrust(host, options, forgeIfAny, async ({ ledger, forge }) => {
    const contributor = await findContributor(ledger, login, await forge?.people.find(plainLogin(login)));
    const erased = await forgetContributor(ledger, contributor);
    return {
      login: contributor.login,
      erased,
      entries: contributor.history.entries.length,
      slug: ledger.slug,
    };
  });
}
