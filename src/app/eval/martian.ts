import { ServiceError, UsageError } from "../../domain/errors.ts";
import { expectedIn, keyOf, MARTIAN } from "../../review/eval/martian.ts";
import { describeFault } from "../faults.ts";
import type { Host } from "../host.ts";
import { openTarget } from "../target.ts";
import { loadGolden, selected } from "./files.ts";
import type { EvalOptions, Subject, Suite } from "./suite.ts";

const VARIABLE = /^[A-Z_]+$/;

/** A repository's instruction files change over time, and a score should not change with them. */
const NO_GUIDANCE = { scope: undefined, instructions: [], pullTemplate: undefined };

export async function martianSuite(host: Host, folder: string, options: EvalOptions): Promise<Suite> {
  const { profile = "core", only } = options;
  const pulls = await loadGolden(host, folder);
  return {
    benchmark: { ...MARTIAN, ...keyOf(pulls, profile), profile },
    cases: selected(pulls, only).map((pull) => ({
      name: pull.name,
      isClean: pull.comments.length === 0,
      async open() {
        const subject = await fetched(host, pull.url);
        return "skipped" in subject ? subject : { subject, key: { expected: expectedIn(pull, profile) } };
      },
    })),
  };
}

async function fetched(host: Host, url: string): Promise<Subject | { skipped: string }> {
  try {
    const { forge, number } = await openTarget(host, url, {});
    const { pull } = await forge.pulls.snapshot(number);
    const change = await forge.pulls.change(pull);
    if (change.diff.files.length === 0) return { skipped: `The forge shows no changes in ${url}.` };
    return { change, guidance: NO_GUIDANCE, sources: forge.files.sources(pull.head) };
  } catch (error) {
    // A variable that is wrong, such as a missing token, is wrong for every pull request.
    const isAboutThisPull =
      error instanceof ServiceError || (error instanceof UsageError && !VARIABLE.test(error.place));
    if (!isAboutThisPull) throw error;
    return { skipped: await describeFault(host, error) };
  }
}
