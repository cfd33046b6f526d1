import type { Colour, Paint } from "../../../app/output.ts";
import type { TrustDetail, TrustRow } from "../../../app/trust/scores.ts";
import type { Tier } from "../../../domain/trust.ts";

const BARS = "▁▂▃▄▅▆▇█";
const COLOURS: Record<Tier, Colour | undefined> = {
  veteran: "green",
  established: "green",
  neutral: undefined,
  probation: "yellow",
  untrusted: "red",
};

/** Always on the scale of 0 to 100, so that two can be compared. */
function sparkline(scores: number[]): string {
  return scores.map((score) => BARS[Math.round((score / 100) * (BARS.length - 1))]).join("");
}

export function detailText(detail: TrustDetail, paint: Paint): string[] {
  const { login, score, tier, mark, formerLogins, model, steps, trend } = detail;
  const line = (day: string, points: string, why: string) =>
    `${paint(day.padEnd(10), "dim")} ${points.padStart(6)}  ${paint(why)}`;
  return [
    `${paint(login, "bold")}: ${score}, ${paint(tier, COLOURS[tier])}${mark ? `, ${mark}` : ""} (${model} model)`,
    ...(formerLogins.length > 0 ? [paint(`Formerly ${formerLogins.join(", ")}`)] : []),
    ...(trend.length > 0 ? [`${sparkline(trend)}  from the first entry to now`] : []),
    "",
    line("", "50.0", steps.length > 0 ? "everyone's start" : "everyone's start; nothing is on record"),
    ...steps.map(({ at = "", points, why }) =>
      line(at.slice(0, 10), `${points > 0 ? "+" : ""}${points.toFixed(1)}`, why),
    ),
  ];
}

export function rowsText(rows: TrustRow[], paint: Paint): string[] {
  if (rows.length === 0) return ["Nobody is on record yet. `reeve trust backfill` reads the merged history."];
  return rows.map(({ login, score, tier, mark, id }) => {
    const notes = [mark, id === null && "not seen yet"].filter(Boolean).join(", ");
    const name = paint(notes ? `${login} (${notes})` : login);
    return `${score.toFixed(1).padStart(5)}  ${paint(tier.padEnd(11), COLOURS[tier])}  ${name}`;
  });
}
