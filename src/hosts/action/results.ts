import { describeFault } from "../../app/faults.ts";
import type { Look } from "../../app/handlers.ts";
import type { Host } from "../../app/host.ts";
import { maskFor, painter, printLines } from "../../app/output.ts";
import { hasFailed, lookText } from "../../app/views/look.ts";
import { inlineText } from "../../text/markdown-safe.ts";
import { count } from "../../text/words.ts";

/** GitHub drops a summary of over 1 MiB. */
const SUMMARY = { items: 100, lines: 12, lineLength: 200 };

type Entry = { look: Look; lines: string[] };

/** What one run looked at, for the log, the outputs and the job summary. */
export class Results {
  readonly #host: Host;
  readonly #entries: Entry[] = [];
  /** What will need a maintainer, though this run is not held up by it. */
  warning: string | undefined;

  constructor(host: Host) {
    this.#host = host;
  }

  async add(look: Look): Promise<void> {
    const host = this.#host;
    const fault = look.result === "failed" ? await describeFault(host, look.error) : "";
    const text = lookText({ ...look, repository: host.env.GITHUB_REPOSITORY ?? "", fault }, painter(host));
    const lines = (await maskFor(host)(text.join("\n"))).split("\n");
    printLines(host, lines);
    this.#entries.push({ look, lines });
  }

  get hasFault(): boolean {
    return this.#entries.some(({ look }) => hasFailed(look));
  }

  /** Numbers and Reeve's own words only: a later step may well paste these into a script. */
  outputs(): Record<string, string> {
    const looks = this.#entries.map(({ look }) => look).filter((look) => look.kind !== "train");
    const latest = new Map(looks.map((look) => [`${look.kind} ${look.number}`, factsOf(look)]));
    const results = [...latest.values()];
    // The watch on an earlier merge is not what the run was about.
    const main = results.filter(({ kind }) => kind !== "revert");
    const only = main.length === 1 ? main[0] : undefined;
    return {
      number: String(only?.number ?? ""),
      decision: only?.decision ?? "",
      merged: String(this.#entries.some(({ look }) => hasMerged(look))),
      results: JSON.stringify(results),
    };
  }

  summary(ending: string | undefined): string {
    const unlisted = this.#entries.length - SUMMARY.items;
    const parts = [
      "## Reeve",
      ...(ending ? [inlineText(ending, 2_000)] : []),
      ...(this.warning ? [inlineText(this.warning, 2_000)] : []),
      ...this.#entries.slice(0, SUMMARY.items).map(sectionOf),
      ...(unlisted > 0 ? [`The log has ${count(unlisted, "more item")}.`] : []),
    ];
    return [...parts, ...(parts.length === 1 ? ["There was nothing to look at."] : [])].join("\n\n");
  }
}

function hasMerged(look: Look): boolean {
  if (look.kind !== "pull" || look.result !== "settled" || look.plan.pull.state !== "merged") return false;
  return look.sent.has("merge");
}

type Facts = Pick<Look, "kind" | "number" | "result"> &
  Partial<Record<"state" | "decision" | "gate" | "next", string>>;

function factsOf(look: Look): Facts {
  const common = { kind: look.kind, number: look.number, result: look.result };
  if (look.result !== "settled" || look.kind === "train") return common;
  if (look.kind === "issue") return { ...common, state: look.plan.issue.state, next: look.plan.next.next };
  if (look.kind === "fix" || look.kind === "pull-fix" || look.kind === "revert")
    return { ...common, state: look.plan.state };
  const { pull, reviewState, gate } = look.plan;
  return { ...common, state: pull.state, decision: reviewState.decision, gate: gate.state };
}

function sectionOf({ look, lines }: Entry): string {
  const shown = (text: string) => inlineText(text, SUMMARY.lineLength);
  const [heading = "", ...rest] = lines;
  const title = heading.replace(/^\S+ ?/, "");
  const points = rest.slice(-SUMMARY.lines).map((line) => `- ${shown(line.replace(/^ *(- )?/, ""))}`);
  const number = look.kind === "train" ? "" : `#${look.number} `;
  return [`### ${number}${shown(title)}`, "", ...points].join("\n");
}
