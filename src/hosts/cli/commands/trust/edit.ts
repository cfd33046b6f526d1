import type { ExitCode, Host } from "../../../../app/host.ts";
import { progress } from "../../../../app/output.ts";
import { backfill as enterHistory } from "../../../../app/trust-backfill.ts";
import { UsageError } from "../../../../domain/errors.ts";
import { RepositoryFiles } from "../../../../policy/load.ts";
import { count } from "../../../../text/words.ts";
import { findContributor, forgetContributor, markContributor } from "../../../../trust/contributors.ts";
import { plainLogin } from "../../../../trust/history.ts";
import { atDesk, checkLogin, reportChange, type TrustOptions, withForge, withForgeIfAny } from "./desk.ts";

const MARKED = {
  vouched: "is vouched for: their pull requests are admitted",
  blocked: "is blocked: their pull requests wait for a maintainer",
};

export async function mark(
  host: Host,
  login: string,
  mark: keyof typeof MARKED,
  options: TrustOptions,
): Promise<ExitCode> {
  checkLogin(login);
  return atDesk(host, options, withForgeIfAny, async (desk) => {
    const { book, forge, now } = desk;
    const account = await forge?.people.find(plainLogin(login));
    if (account) await book.see(account, now.toISOString());
    const contributor = await findContributor(book, login, account);
    if (forge && contributor.namedAt === undefined) {
      throw new UsageError({
        place: login,
        problem: `no such account on ${forge.host}`,
        cure: "Check the spelling.",
      });
    }
    await markContributor(book, contributor, mark);
    await reportChange(host, options, desk, `${contributor.login} ${MARKED[mark]}.`, {
      login: contributor.login,
      mark,
    });
  });
}

export async function forget(host: Host, login: string, options: TrustOptions): Promise<ExitCode> {
  checkLogin(login);
  return atDesk(host, options, withForgeIfAny, async (desk) => {
    const contributor = await findContributor(
      desk.book,
      login,
      await desk.forge?.people.find(plainLogin(login)),
    );
    const erased = await forgetContributor(desk.book, contributor);
    const entries = count(contributor.history.entries.length, "entry", "entries");
    const text = erased
      ? `Erased ${contributor.login} from ${desk.place.slug}: ${entries}, and any vouch, block or imported score.`
      : `${desk.place.slug} has no record of ${contributor.login}.`;
    await reportChange(host, options, desk, text, { login: contributor.login, erased });
  });
}

export function backfill(host: Host, options: TrustOptions & { limit: number }): Promise<ExitCode> {
  return atDesk(host, options, withForge, async (desk) => {
    const { book, forge, now } = desk;
    const { limit } = options;
    const policy = await desk.policy();
    const guidance = await new RepositoryFiles(await forge.files.defaultBranch()).guidance(policy);
    progress(host, `Reading up to ${count(limit, "merged pull request")}…`);
    const found = await enterHistory(book, { forge, policy, guidance, limit, now });
    const text = `Entered ${count(found.pulls, "merged pull request")} by ${count(found.authors, "author")}.`;
    await reportChange(host, options, desk, text, found);
  });
}
