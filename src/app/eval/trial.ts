import type { Model, Models } from "../../adapters/model/port.ts";
import { budgeted, runBudget } from "../../budget/budgeted.ts";
import { NO_USAGE } from "../../domain/review.ts";
import type { Policy } from "../../policy/schema.ts";
import { judgeMatches } from "../../review/eval/judge.ts";
import { claimsDefect, expectedOf, needsJudge, scoreByPlace } from "../../review/eval/labels.ts";
import { type CaseResult, scoreOf } from "../../review/eval/score.ts";
import type { Host } from "../host.ts";
import { maskFor } from "../output.ts";
import { review } from "../review/review.ts";
import type { Case, Key } from "./suite.ts";

type Opened = Awaited<ReturnType<Case["open"]>>;

/** Reviews and scores cases. All its calls, to whichever model, share one day's budget. */
export class Trial {
  readonly #host: Host;
  readonly #policy: Policy;
  readonly #judge: { model: Model; isForAll: boolean };
  readonly #run: ReturnType<typeof runBudget>;

  /** `isForAll`: the judge is asked even about a label that has a place and no fix. */
  constructor(host: Host, policy: Policy, judge: { model: Model; isForAll: boolean }) {
    this.#host = host;
    this.#policy = policy;
    this.#judge = judge;
    this.#run = runBudget(policy.budget);
  }

  isJudged(key: Key): boolean {
    return "expected" in key || key.labels.some((label) => this.#judge.isForAll || needsJudge(label));
  }

  /** Each review has the cap of one, as a pull request's would. */
  async result(name: string, opened: Opened, { main, named }: Models): Promise<CaseResult> {
    if ("skipped" in opened) return { name, ...opened, usage: NO_USAGE };
    const { subject, key } = opened;
    const [policy, { wrap }] = [this.#policy, this.#run];
    const models = { main: wrap(main), named: (other: string) => wrap(named(other)) };
    const { verdict } = await review(this.#host, { ...subject, policy, models });
    const usage = verdict.review?.usage ?? NO_USAGE;
    if ("labels" in key && !this.isJudged(key)) return { name, ...scoreByPlace(verdict, key.labels), usage };

    // A benchmark's key holds remarks on style too.
    const findings = "labels" in key ? verdict.findings.filter(claimsDefect) : verdict.findings;
    const expected = "labels" in key ? key.labels.map(expectedOf) : key.expected;
    const judge = budgeted(wrap(this.#judge.model), { budget: policy.budget });
    const judged = await judgeMatches({ judge, findings, expected, mask: maskFor(this.#host) });
    const score =
      "failure" in judged
        ? { skipped: `The judge failed: ${judged.failure.message}` }
        : scoreOf({ verdict, findings, expected, matches: judged.answer });
    return { name, ...score, usage, judgeUsage: judged.usage };
  }
}
