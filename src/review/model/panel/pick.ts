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
export type Workload = { paths: string[]; lines: number };
type Settings = Pick<Policy["review"], "sensitivePaths" | "specialists">;

/** Without one of these, the general reviewer joins, since somebody has to cover its ground. */
const ESSENTIAL = [SECURITY, "quality"];
const BUILT_IN = [...ESSENTIAL, "architecture"];

const SMALL = { lines: 80, files: 5 };
const VERY_LARGE = { lines: 1_000, files: 30 };

/** How many times as much an author of that tier may change before the panel sits. */
const LEEWAY: Record<Tier, number> = { veteran: 2, established: 1.5, neutral: 1, probation: 0, untrusted: 0 };

/** Who reads a change: one reader or the panel, and the specialists that the policy sets up. */
export function pickPanel(risk: Risk, workload: Workload, settings: Settings): Panellist[] {
  const specialists = new Map(Object.entries(settings.specialists));
  const called = [...specialists]
    .filter(([name]) => name !== GENERAL)
    .filter(([, { paths }]) => paths.length === 0 || workload.paths.some(wideMatcher(paths)))
    .map(([name]) => name);
  const seated = [...(needsPanel(risk, workload, settings) ? BUILT_IN : []), ...called].filter(
    (name) => specialists.get(name)?.enabled !== false,
  );
  const isCovered = ESSENTIAL.every((name) => seated.includes(name));
  return [...new Set(isCovered ? seated : [GENERAL, ...seated])].map((name) => {
    const { model, focus } = specialists.get(name) ?? {};
    return { name, model, focus };
  });
}

/**
 * Gives the lessons to all but the security specialist, so that no lesson can keep a hole from being found. It joins
 * for that purpose even where it is switched off: a general reviewer without the lessons would report what they forbid.
 */
export function withLessons(panel: Panellist[], lessons: Lesson[], settings: Settings): Panellist[] {
  if (lessons.length === 0) return panel;
  const joining = panel.some(({ name }) => name === SECURITY) ? [] : [securitySpecialist(settings)];
  return [...panel.map((one) => (one.name === SECURITY ? one : { ...one, lessons })), ...joining];
}

/** Who must agree before a lone reader's word closes more than a small change. */
export function seconderOfClosing(panel: Panellist[], { lines, paths }: Workload, settings: Settings) {
  const isSmall = lines <= SMALL.lines && paths.length <= SMALL.files;
  return panel.length > 1 || isSmall ? undefined : securitySpecialist(settings);
}

function securitySpecialist({ specialists }: Settings): Panellist {
  const own = specialists[SECURITY];
  const { model, focus } = (own?.enabled !== false && own) || {};
  return { name: SECURITY, model, focus };
}

function needsPanel(risk: Risk, { lines, paths }: Workload, { sensitivePaths }: Settings): boolean {
  const leeway = LEEWAY[risk.tier ?? "neutral"];
  const isRisky = risk.paths.some(isSensitive) || risk.paths.some(wideMatcher(sensitivePaths));
  if (risk.isFull || leeway === 0 || isRisky) return true;
  // Prose gives specialists little to do.
  if (risk.category === "docs") return false;
  return lines > VERY_LARGE.lines * leeway || paths.length > VERY_LARGE.files * leeway;
}
