/** Ends the judgement. Its message is a clause about one file, such as "left-pad goes down". */
export class NotRoutine extends Error {}

/** One dependency going up. */
export type Step = { name: string; from: string; to: string };

const RELEASE = /^v?(\d{1,15}(?:\.\d{1,15}){0,3})$/;
/** Operators that keep to one line of releases. With `>=`, `*` or `||`, the number says too little. */
const BOUNDED = /^((?:\^|~[=>]?|==?)? ?)(v?\d[\d.]*)$/;

/** Undefined for a pre-release, a build, a tag or an address. */
export function numbersOf(version: string): number[] | undefined {
  return RELEASE.exec(version)?.[1]?.split(".").map(Number);
}

const firstDifference = (before: number[], after: number[]) =>
  [0, 1, 2, 3].find((index) => (before[index] ?? 0) !== (after[index] ?? 0));

export function goesUp(from: string, to: string): boolean {
  const [before, after] = [numbersOf(from), numbersOf(to)];
  if (!before || !after) return false;
  const place = firstDifference(before, after);
  return place !== undefined && (after[place] ?? 0) > (before[place] ?? 0);
}

/** Why going from one version to the other is no patch or minor step, if it is none. */
export function faultInStep(from: string, to: string): string | undefined {
  const [before, after] = [numbersOf(from), numbersOf(to)];
  if (!before || !after) return "is not a step between two plain releases";
  if (!goesUp(from, to)) return "does not go up";
  const place = firstDifference(before, after);
  // The first number that is not zero is the one that announces breaking changes.
  return before.slice(0, place).some((number) => number > 0) ? undefined : "is a major step";
}

export function checkedStep(step: Step): Step {
  const fault = faultInStep(step.from, step.to);
  if (fault) throw new NotRoutine(`${step.name} from ${step.from} to ${step.to} ${fault}`);
  return step;
}

/** A requirement such as `^1.2.3` may change its numbers and nothing else: `~> 1.3` admits more than `~> 1.2.3`. */
export function requirementStep(name: string, before: string, after: string): Step {
  const [, oldOperator, from] = BOUNDED.exec(before) ?? [];
  const [, newOperator, to] = BOUNDED.exec(after) ?? [];
  if (!from || !to || oldOperator !== newOperator || isShorter(to, from, newOperator)) {
    throw new NotRoutine(`${name} from ${before} to ${after} is not just a higher release`);
  }
  return checkedStep({ name, from, to });
}

/** Python's `==1.3` is exact, however short. */
function isShorter(to: string, from: string, operator: string | undefined): boolean {
  return operator?.trim() !== "==" && to.split(".").length < from.split(".").length;
}
