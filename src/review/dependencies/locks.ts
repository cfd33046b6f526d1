import { groupBy } from "../../text/group-by.ts";
import { checkedStep, faultInStep, goesUp, NotRoutine, numbersOf, type Step } from "./steps.ts";

/** One package in a lock file. */
export type Locked = {
  name: string;
  version: string;
  /** Undefined unless a registry serves it under this very name and version. Such an entry may not change. */
  registry: string | undefined;
  /** Checksums, and whatever else is fixed once a version is published. */
  content: unknown;
  /** Who gets this copy, where the format says so. It tells two versions of one package apart. */
  slot?: string;
  /** The slot is a range that was asked for, so what fills it keeps to small steps, whoever asked. */
  isRange?: boolean;
  hasInstallScript?: boolean;
  /** What a project of the repository itself depends on. Its manifest may be no part of the change. */
  uses?: string[];
};

/** An entry without the fields that may change while its release stays the same. An unknown field may not. */
export function without(entry: object, fields: string[]): object {
  return Object.fromEntries(Object.entries(entry).filter(([field]) => !fields.includes(field)));
}

/** Whether a package may take only patch and minor steps. */
export type IsHeld = (name: string) => boolean;

/** A setting, which must stay as it is. */
export function fixed(name: string, content: unknown): Locked {
  return { name, version: "", registry: undefined, content };
}

export function lockSteps(before: Locked[], after: Locked[], isHeld: IsHeld): Step[] {
  const [old, current] = [byName(before), byName(after)];
  const registries = new Set(before.map(({ registry }) => registry));
  const direct = new Set([...before, ...after].flatMap(({ uses = [] }) => uses));
  const [known, kept] = [new Set(before.map(identityOf)), new Set(after.map(identityOf))];
  const arrivals = after.filter((entry) => !known.has(identityOf(entry)));
  for (const entry of arrivals) checkNewEntry(entry, old.get(entry.name) ?? [], registries);
  const lost = before.find((entry) => entry.registry === undefined && !kept.has(identityOf(entry)));
  if (lost) throw new NotRoutine(`${lost.name} is dropped, and is no registry's package`);

  const steps = [...current].flatMap(([name, entries]) => {
    const former = old.get(name) ?? [];
    const isSmall = isHeld(name) || direct.has(name);
    checkSlots(former, isSmall ? entries : entries.filter(({ isRange }) => isRange));
    return former.length > 0 && isSmall ? packageSteps(name, former, entries) : [];
  });
  if (steps.length === 0 && arrivals.length > 0) throw new NotRoutine("no dependency goes up");
  return steps;
}

const identityOf = ({ name, version, registry, content }: Locked) =>
  JSON.stringify([name, version, registry, content]);

const byName = (entries: Locked[]) => groupBy(entries, ({ name }) => name);

function checkNewEntry(entry: Locked, former: Locked[], registries: Set<string | undefined>): void {
  const { name, version, registry } = entry;
  if (registry === undefined)
    throw new NotRoutine(`${name} changes, and is no registry's package of that name`);
  const isUsual =
    former.length > 0 ? former.some((one) => one.registry === registry) : registries.has(registry);
  if (!isUsual) throw new NotRoutine(`${name} comes from a new source`);
  if (former.some((one) => one.version === version)) {
    throw new NotRoutine(`${name} ${version} changes its content but not its version`);
  }
  if (!numbersOf(version)) throw new NotRoutine(`${name} ${version} is not a plain release`);
  if (former.length > 0 && !former.some((one) => goesUp(one.version, version))) {
    throw new NotRoutine(`${name} to ${version} does not go up`);
  }
  if (entry.hasInstallScript && !former.some((one) => one.hasInstallScript)) {
    throw new NotRoutine(`${name} brings a new install script`);
  }
}

function checkSlots(former: Locked[], entries: Locked[]): void {
  const slots = new Map(former.map(({ slot, version }) => [slot, version]));
  for (const { name, slot, version: to } of entries) {
    const from = slot === undefined ? undefined : slots.get(slot);
    if (from !== undefined && from !== to) checkedStep({ name, from, to });
  }
}

/** Each version that comes needs one to come from, and each that goes one to go to. */
function packageSteps(name: string, former: Locked[], entries: Locked[]): Step[] {
  const [old, current] = [versionsOf(former), versionsOf(entries)];
  const likeliest = (steps: Step[]) =>
    [steps.find(({ from, to }) => !faultInStep(from, to)) ?? steps.slice(0, 1)].flat().map(checkedStep);
  const came = current.filter((version) => !old.includes(version));
  const went = old.filter((version) => !current.includes(version));
  return [
    ...came.flatMap((to) => likeliest([...went, ...old].map((from) => ({ name, from, to })))),
    ...went.flatMap((from) => likeliest([...came, ...current].map((to) => ({ name, from, to })))),
  ];
}

const versionsOf = (entries: Locked[]) => [...new Set(entries.map(({ version }) => version))];

/** go.sum chooses no versions, so it has no steps. But the checksum of a known version must not change. */
export function goSum(before: string, after: string): Step[] {
  const sums = (text: string) =>
    (text.match(/.+/g) ?? []).map((line): [string, string] => {
      const [, module, sum] = /^(\S+ v\S+) (h1:\S+)$/.exec(line) ?? [];
      if (!module || !sum) throw new SyntaxError("not a checksum");
      return [module, sum];
    });
  const known = new Map(sums(before));
  const [changed] = sums(after).find(([module, sum]) => (known.get(module) ?? sum) !== sum) ?? [];
  if (changed) throw new NotRoutine(`${changed} changes its content but not its version`);
  return [];
}
