import { type Career, DAY_MS } from "../src/trust/career.ts";
import { TIER_FLOORS, trustScoreOf } from "../src/trust/score.ts";
import { CAREERS } from "./trust-careers.ts";

const START = Date.parse("2026-01-05T12:00:00Z");
const [FIRST_DAY, LAST_DAY] = [-12, 546];
const PANEL = { width: 440, height: 200, left: 84, top: 30, plotWidth: 336, plotHeight: 136 };
const LEGEND_HEIGHT = 36;
const LINES = [
  { model: "v1", style: 'stroke="#bc4c00" stroke-width="2" stroke-dasharray="6 4"' },
  { model: "default", style: 'stroke="#0969da" stroke-width="2"' },
] as const;

const xOf = (day: number) =>
  Math.round(PANEL.left + ((day - FIRST_DAY) / (LAST_DAY - FIRST_DAY)) * PANEL.plotWidth);
const yOf = (score: number) => Number((PANEL.top + (1 - score / 100) * PANEL.plotHeight).toFixed(1));
const text = (x: number, y: number, words: string, style = 'fill="#57606a"') =>
  `<text x="${x}" y="${y}" ${style}>${words}</text>`;

function curve(career: Career, { model, style }: (typeof LINES)[number]): string {
  const points: string[] = [];
  for (let day = FIRST_DAY; day <= LAST_DAY; day += day < 14 ? 2 : 7) {
    const { score } = trustScoreOf(career, { model, issuers: [] }, new Date(START + day * DAY_MS));
    points.push(`${xOf(day)},${yOf(score)}`);
  }
  return `<polyline fill="none" ${style} points="${points.join(" ")}"/>`;
}

function panel(title: string, career: Career, index: number): string[] {
  const [x, y] = [(index % 2) * PANEL.width, LEGEND_HEIGHT + Math.floor(index / 2) * PANEL.height];
  const rule = (score: number) => `<path d="M8 ${yOf(score)}H${xOf(LAST_DAY)}" stroke="#d0d7de"/>`;
  return [
    `<g transform="translate(${x} ${y})">`,
    text(8, 20, title, 'fill="#1f2328" font-size="13" font-weight="bold"'),
    rule(100),
    ...[...TIER_FLOORS, ["untrusted", 0] as const].flatMap(([tier, floor]) => [
      rule(floor),
      text(8, yOf(floor) - 4, `${floor} ${tier}`, 'fill="#57606a" font-size="10"'),
    ]),
    ...[0, 6, 12].map((months) =>
      text(xOf(months * 30.4), yOf(0) + 15, `${months} months`, 'fill="#57606a" text-anchor="middle"'),
    ),
    ...LINES.map((line) => curve(career, line)),
    "</g>",
  ];
}

/** Both models on the same careers, drawn by the code that scores them. */
export function trustPlot(): Record<string, string> {
  const careers = Object.entries(CAREERS);
  const [width, height] = [2 * PANEL.width, LEGEND_HEIGHT + Math.ceil(careers.length / 2) * PANEL.height];
  const svg = [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" viewBox="0 0 ${width} ${height}" font-family="sans-serif" font-size="11">`,
    "<title>Trust scores over 18 months, under both models</title>",
    `<rect width="${width}" height="${height}" fill="#fff"/>`,
    ...LINES.flatMap(({ model, style }, index) => [
      `<path d="M${8 + index * 90} 18h30" ${style}/>`,
      text(44 + index * 90, 22, model, 'fill="#1f2328" font-size="13"'),
    ]),
    ...careers.flatMap(([title, career], index) => panel(title, career(START), index)),
    "</svg>",
  ];
  return { "docs/trust-careers.svg": `${svg.join("\n")}\n` };
}
