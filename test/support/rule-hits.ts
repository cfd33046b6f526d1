import { DEFAULT_POLICY } from "../../src/policy/schema.ts";
import { aChange, aPatch, NO_GUIDANCE } from "./changes.ts";

export async function hitsOf(rule, change, guidance = NO_GUIDANCE) {
  return rule({ change, files: change.diff.files, guidance, policy: DEFAULT_POLICY });
}

export async function linesHit(rule, change) {
  return [...new Set((await hitsOf(rule, change)).map(({ line }) => line))];
}

/** For `describe.each`: a rule has to judge a change alike from whole files and from hunks alone. */
export const VIEWS = [
  ["whole files", aChange],
  ["hunks alone", aPatch],
];
