import { contributorsIn, findContributor } from "../../trust/contributors.ts";
import { plainLogin } from "../../trust/history.ts";
import { trendOf, trustScoreOf } from "../../trust/score.ts";
import { careerOf, partnersOf } from "../../trust/sharing.ts";
import type { Host } from "../host.ts";
import { forgeIfAny } from "../target.ts";
import { checkLogin, type TrustOptions, withTrust } from "./open.ts";

export type TrustRow = Awaited<ReturnType<typeof listTrust>>[number];
export type TrustDetail = Awaited<ReturnType<typeof showTrust>>;

const TREND_POINTS = 24;

export async function showTrust(host: Host, login: string, options: TrustOptions) {
  checkLogin(login);
  return withTrust(host, { ...options, dryRun: true }, forgeIfAny, async (context) => {
    const { ledger, forge, now, policy } = context;
    const settings = (await policy()).trust;
    const contributor = await findContributor(ledger, login, await forge?.people.find(plainLogin(login)));
    const career = await careerOf(ledger, await partnersOf(ledger, settings), contributor);
    const { score, tier, mark, steps } = trustScoreOf(career, settings, now, forge?.pullSign);
    return {
      login: contributor.login,
      score,
      tier,
      mark: mark ?? null,
      id: contributor.id ?? null,
      formerLogins: contributor.formerLogins,
      model: settings.model,
      steps,
      trend: trendOf(career, settings, now, TREND_POINTS),
    };
  });
}

export function listTrust(host: Host, options: TrustOptions) {
  return withTrust(host, { ...options, dryRun: true }, forgeIfAny, async ({ ledger, now, policy }) => {
    const settings = (await policy()).trust;
    const partners = await partnersOf(ledger, settings);
    const rows = [];
    for (const contributor of await contributorsIn(ledger)) {
      const { score, tier, mark } = trustScoreOf(
        await careerOf(ledger, partners, contributor),
        settings,
        now,
      );
      rows.push({ login: contributor.login, score, tier, mark: mark ?? null, id: contributor.id ?? null });
    }
    return rows.sort((a, b) => b.score - a.score || a.login.localeCompare(b.login));
  });
}
