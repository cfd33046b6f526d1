import { contributorsIn, findContributor } from "../../trust/contributors.ts";
import { plainLogin } from "../../trust/history.ts";
import { standingOf, trendOf } from "../../trust/score.ts";
import { careerOf, partnersOf } from "../../trust/shelf.ts";
import type { Host } from "../host.ts";
import { forgeIfAny } from "../target.ts";
import { checkLogin, type TrustOptions, withTrust } from "./open.ts";

export type TrustRow = Awaited<ReturnType<typeof listTrust>>[number];
export type TrustDetail = Awaited<ReturnType<typeof showTrust>>;

const TREND_POINTS = 24;

export async function showTrust(host: Host, login: string, options: TrustOptions) {
  checkLogin(login);
  return withTrust(host, { ...options, dryRun: true }, forgeIfAny, async (context) => {
    const { place, book, forge, now, policy } = context;
    const settings = (await policy()).trust;
    const contributor = await findContributor(book, login, await forge?.people.find(plainLogin(login)));
    const career = await careerOf(place, await partnersOf(place, settings), contributor);
    const { score, tier, mark, steps } = standingOf(career, settings, now);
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
  return withTrust(host, { ...options, dryRun: true }, forgeIfAny, async ({ place, book, now, policy }) => {
    const settings = (await policy()).trust;
    const partners = await partnersOf(place, settings);
    const rows = [];
    for (const contributor of await contributorsIn(book)) {
      const { score, tier, mark } = standingOf(await careerOf(place, partners, contributor), settings, now);
      rows.push({ login: contributor.login, score, tier, mark: mark ?? null, id: contributor.id ?? null });
    }
    return rows.sort((a, b) => b.score - a.score || a.login.localeCompare(b.login));
  });
}
