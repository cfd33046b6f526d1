import type { ExitCode, Host } from "../../../../app/host.ts";
import { painter, printJson, printLines } from "../../../../app/output.ts";
import { contributorsIn, findContributor } from "../../../../trust/contributors.ts";
import { plainLogin } from "../../../../trust/history.ts";
import { standingOf, trendOf } from "../../../../trust/score.ts";
import { careerOf, partnersOf } from "../../../../trust/shelf.ts";
import { type Row, rowsText, standingText } from "../../render/trust.ts";
import { atDesk, checkLogin, type TrustOptions, withForgeIfAny } from "./desk.ts";

const TREND_POINTS = 24;

export async function show(host: Host, login: string, options: TrustOptions): Promise<ExitCode> {
  checkLogin(login);
  return atDesk(
    host,
    { ...options, dryRun: true },
    withForgeIfAny,
    async ({ place, book, forge, now, policy }) => {
      const settings = (await policy()).trust;
      const contributor = await findContributor(book, login, await forge?.people.find(plainLogin(login)));
      const career = await careerOf(place, await partnersOf(place, settings), contributor);
      const { score, tier, mark, steps } = standingOf(career, settings, now);
      const shown = {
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
      if (options.json) printJson(host, shown);
      else printLines(host, standingText(shown, painter(host)));
    },
  );
}

export function list(host: Host, options: TrustOptions): Promise<ExitCode> {
  return atDesk(host, { ...options, dryRun: true }, withForgeIfAny, async ({ place, book, now, policy }) => {
    const settings = (await policy()).trust;
    const partners = await partnersOf(place, settings);
    const rows: Row[] = [];
    for (const contributor of await contributorsIn(book)) {
      const { score, tier, mark } = standingOf(await careerOf(place, partners, contributor), settings, now);
      rows.push({ login: contributor.login, score, tier, mark: mark ?? null, id: contributor.id ?? null });
    }
    rows.sort((a, b) => b.score - a.score || a.login.localeCompare(b.login));
    if (options.json) printJson(host, { contributors: rows });
    else printLines(host, rowsText(rows, painter(host)));
  });
}
