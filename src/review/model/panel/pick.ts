import type { Category } from "../../../domain/change.ts";
import type { Tier } from "../../../domain/trust.ts";
import type { Lesson } from "../../../lessons/record.ts";
import type { Policy } from "../../../policy/schema.ts";
import { wideMatcher } from "../../../text/globs.ts";
import { isSensitive } from "./sensitive-paths.ts";

export const GENERAL = "general";
const SECURITY = "security";

export type Panellist = { name: string; model?: string; focus?: string; lessons?: Lesson[] };

/** Of the whole change, however little of it is read now. */
type Risk = { category: Category; paths: string[]; isFull: boolean; tier?: Tier };
/** What is to be read now. `lines` counts those added and removed. */
type Workload = { paths: string[]; lines: number };
type Settings = Pick<Policy["review"], "sensitivePaths" | "specialists">;

/** Without one of these, the general reviewer joins, since somebody has to cover its ground. */
const ESSENTIAL = [SECURITY, "quality"];
const BUILT_IN = [...ESSENTIAL, "architecture"];

const SMALL = { lines: 80, files: 5 };
const LARGE = { lines: 500, files: 15 };

/** How many times as much an author of that tier may change before the panel widens. */
const LEEWAY: Record<Tier, number> = { veteran: 2, established: 1.5, neutral: 1, probation: 0, untrusted: 0 };

/** Who reads a change. Less to read never gives a wider panel. */
export function pickPanel(risk: Risk, workload: Workload, settings: Settings): Panellist[] {
  const specialists = new Map(Object.entries(settings.specialists));
  const own = [...specialists].filter(([name]) => name !== GENERAL);
  const always = own.filter(([, { paths }]) => paths.length === 0).map(([name]) => name);
  const called = own.filter(([, { paths }]) => workload.paths.some(wideMatcher(paths))).map(([name]) => name);

  const byDepth = { one: [GENERAL], pair: ESSENTIAL, all: [...BUILT_IN, ...always] };
  const names = [...byDepth[depthOf(risk, workload, settings)], ...called].flatMap((name) => {
    if (name === GENERAL || specialists.get(name)?.enabled !== false) return [name];
    return ESSENTIAL.includes(name) ? [GENERAL] : [];
  });
  return [...new Set(names)].map((name) => {
    const { model, focus } = specialists.get(name) ?? {};
    return { name, model, focus };
  });
}

/**
 * Gives the lessons to all but the security specialist, so that no lesson can keep a hole from being found. It joins
 * for that purpose even where it is switched off: a general reviewer without the lessons would report what they forbid.
 */
export function withLessons(panel: Panellist[], lessons: Lesson[], { specialists }: Settings): Panellist[] {
  if (lessons.length === 0) return panel;
  const own = specialists[SECURITY];
  const { model, focus } = (own?.enabled !== false && own) || {};
  const joining = panel.some(({ name }) => name === SECURITY) ? [] : [{ name: SECURITY, model, focus }];
  return [...panel.map((one) => (one.name === SECURITY ? one : { ...one, lessons })), ...joining];
}

function depthOf(risk: Risk, workload: Workload, settings: Settings): "one" | "pair" | "all" {
  const leeway = LEEWAY[risk.tier ?? "neutral"];
  if (leeway === 0 || isRisky(risk, settings)) return "all";
  // Prose gives specialists little to do.
  if (risk.category === "docs" && workload.lines <= LARGE.lines) return "one";
  const exceeds = ({ lines, files }: typeof SMALL) =>
    workload.lines > lines * leeway || workload.paths.length > files * leeway;
  if (exceeds(LARGE)) return "all";
  return exceeds(SMALL) ? "pair" : "one";
}

function isRisky({ paths, isFull }: Risk, { sensitivePaths }: Settings): boolean {
  return isFull || paths.some(isSensitive) || paths.some(wideMatcher(sensitivePaths));
}
