import { z } from "zod";
import type { Model, Toolbox } from "../../../adapters/model/port.ts";
import { askFor } from "../../../adapters/model/structured.ts";
import { blocks } from "../../../domain/finding.ts";
import { addUsage, NO_USAGE, type Usage } from "../../../domain/review.ts";
import { cleaned } from "../../../text/prompt-text.ts";
import type { Mask } from "../../../text/secrets.ts";
import { LIMITS } from "../answer.ts";
import { TOOL_LIMITS } from "../panel/ask.ts";
import { findingText } from "../prompt/background.ts";
import { REFUTATION_INSTRUCTIONS } from "../prompt/instructions.ts";
import { untrusted } from "../prompt.ts";
import type { Part } from "../reading/parts.ts";
import type { Claim } from "./claims.ts";

const Refutation = z.object({
  rulings: z.array(
    z.object({
      id: z.string().describe("The claim's id."),
      reason: z.string().describe("What the code shows, in one or two sentences."),
      outcome: z.enum(["refuted", "stands", "unsure"]),
    }),
  ),
});
type Refutation = z.infer<typeof Refutation>;

type Context = { model: Model; overview: string; tools: Toolbox | undefined; mask: Mask };

/** Claims past this many in one part stand unchallenged. */
const MOST_CLAIMS = 25;

/** Has a second call, one for each part, try to refute what would newly stop the merge. */
export async function challenged(
  claims: Claim[],
  context: Context,
): Promise<{ claims: Claim[]; usage: Usage }> {
  // A finding about the change as a whole has no code to be held against.
  const due = claims.filter(
    ({ finding, flaw, repeats }) =>
      blocks(finding) && finding.path !== "" && !flaw && !(repeats && blocks(repeats)),
  );
  const flaws = new Map<Claim, string>();
  let usage = NO_USAGE;
  for (const part of new Set(due.map(({ from }) => from.part))) {
    const batch = due.filter(({ from }) => from.part === part).slice(0, MOST_CLAIMS);
    const reply = await ask(batch, part, context);
    usage = addUsage(usage, reply.usage);
    if ("failure" in reply) continue;
    for (const claim of batch) {
      const reason = await cleaned(refutationOf(claim, reply.answer), LIMITS.reason, context.mask);
      if (reason) flaws.set(claim, `A second reading refuted it: ${reason}`);
    }
  }
  return { claims: claims.map((claim) => ({ ...claim, flaw: claim.flaw ?? flaws.get(claim) })), usage };
}

function ask(claims: Claim[], part: Part, { model, overview, tools }: Context) {
  const listed = claims.map(({ finding, seconded }) =>
    findingText("Claim", { ...finding, message: [finding.message, ...seconded].join(" Also: ") }),
  );
  const body = `${overview}\n\nDiff:\n${diffFor(claims, part)}\n\n${listed.join("\n")}`;
  const turns = [{ role: "user" as const, text: `${untrusted(body)}\n\nRule on each claim above.` }];
  const question = { name: "refutation", system: REFUTATION_INSTRUCTIONS, turns, tools, limits: TOOL_LIMITS };
  return askFor(model, { ...question, retracts: refutesMore }, Refutation);
}

/** Only the files that the claims are about, unless one is about something else. */
function diffFor(claims: Claim[], { text, pieces }: Part): string {
  const paths = new Set(claims.map(({ finding }) => finding.path));
  const concerned = pieces.filter(({ file }) => paths.has(file.path));
  const holdsAll = new Set(concerned.map(({ file }) => file.path)).size === paths.size;
  return holdsAll ? concerned.map((piece) => piece.text).join("\n") : text;
}

/** The reason, or nothing unless every ruling on the claim refutes it. */
function refutationOf({ finding }: Claim, { rulings }: Refutation): string {
  const own = rulings.filter(({ id }) => id.trim() === finding.id);
  return own.every(({ outcome }) => outcome === "refuted") ? (own[0]?.reason ?? "") : "";
}

function refutesMore(malformed: string, { rulings }: Refutation): boolean {
  const refuted = rulings.filter(({ outcome }) => outcome === "refuted");
  return refuted.length > (malformed.match(/outcome\W{1,8}refuted/gi)?.length ?? 0);
}
