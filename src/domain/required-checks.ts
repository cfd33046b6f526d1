import type { Check, RequiredCheck } from "./pull.ts";

/** Whether this is the check that is required, whatever its state. */
export function satisfies(check: Check, required: RequiredCheck): boolean {
  // A commit status names no App, so the forge alone can judge where it came from.
  if (required.appId !== undefined && check.kind === "run" && check.appId !== required.appId) return false;
  const [name, wanted] = [check.name.toLowerCase(), required.name.toLowerCase()];
  return name === wanted || (required.pattern === true && matchesWildcards(name, wanted));
}

/** `*` matches anything. */
export function matchesWildcards(name: string, pattern: string): boolean {
  const [first = "", ...rest] = pattern.split("*");
  const last = rest.pop();
  if (last === undefined) return name === pattern;
  if (!name.startsWith(first)) return false;
  let from = first.length;
  for (const piece of rest) {
    const at = name.indexOf(piece, from);
    if (at < 0) return false;
    from = at + piece.length;
  }
  return name.slice(from).endsWith(last);
}
