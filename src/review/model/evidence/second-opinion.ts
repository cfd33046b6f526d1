import { z } from "zod";
import type { Model, Toolbox } from "../../../adapters/model/port.ts";
import { askFor } from "../../../adapters/model/structured.ts";
import { blocks } from "../../../domain/finding.ts";
import { addUsage, NO_USAGE, type Usage } from "../../../domain/review.ts";
import { groupBy } from "../../../text/group-by.ts";
import { cleaned } from "../../../text/prompt-text.ts";
import type { Mask } from "../../../text/secrets.ts";
import { LIMITS } from "../answer.ts";
import { SECOND_LOOK } from "../lookups.ts";
import { asksForTest } from "../panel/tests.ts";
import { SECOND_OPINION_INSTRUCTIONS } from "../prompt/instructions.ts";
import { untrusted } from "../prompt.ts";
import type { Part } from "../reading/parts.ts";
import { caseFor } from "./case.ts";
import type { Claim } from "./claim.ts";
import type { Codebase } from "./codebase.ts";
import { absorbed } from "./one-voice.ts";

const Ruling = z.object({
  id: z.string(),
  reason: z.string().describe("What the code shows, in one or two sentences."),
  outcome: z.enum(["stands", "refuted", "not-new", "minor", "unsure"]),
  sameAs: z
    .preprocess((given) => given ?? "", z.string())
    .describe("If one fix mends this and another claim, and that one words it better, its id. Else empty."),
});
type Ruling = z.infer<typeof Ruling>;
const SecondOpinion = z.object({ rulings: z.array(Ruling) });

type Context = { model: Model; overview: string; tools: Toolbox | undefined; codebase: Codebase; mask: Mask };

/** Claims past this many in one part stand unchallenged. */
const MOST_CLAIMS = 25;

/** Has a second call, one for each part, rule on what would newly stop the merge. */
export async function challenged(
  claims: Claim[],
  context: Context,
): Promise<{ claims: Claim[]; usage: Usage }> {
  const rulings = new Map<Claim, Ruling>();
  let usage = NO_USAGE;
  for (const [part, due] of groupBy(claims.filter(isDue), ({ from }) => from.part)) {
    const batch = due.slice(0, MOST_CLAIMS);
    const reply = await ask(batch, part, context);
    usage = addUsage(usage, reply.usage);
    if ("failure" in reply) continue;
    for (const claim of batch) {
      const [ruling, ...more] = reply.answer.rulings.filter(({ id }) => id.trim() === claim.finding.id);
      if (!ruling || more.some(({ outcome }) => outcome !== ruling.outcome)) continue;
      rulings.set(claim, { ...ruling, reason: await cleaned(ruling.reason, LIMITS.reason, context.mask) });
    }
  }
  const ruled = claims.map((claim) => ({
    claim: ruledOn(claim, rulings.get(claim)),
    ruling: rulings.get(claim),
  }));
  return { claims: withoutRepeats(ruled), usage };
}

/** A finding about the change as a whole, or about a test that is not there, has no code to be held against. */
function isDue({ finding, flaw, repeats, from }: Claim): boolean {
  const lacksTest = asksForTest(finding) && from.answer.tests === "missing";
  return blocks(finding) && finding.path !== "" && !lacksTest && !flaw && !(repeats && blocks(repeats));
}

async function ask(claims: Claim[], part: Part, { model, overview, tools, codebase }: Context) {
  const text = `${untrusted(`${overview}\n\n${await caseFor(claims, part, codebase)}`)}\n\nRule on each claim above.`;
  const question = { name: "refutation", system: SECOND_OPINION_INSTRUCTIONS, tools, limits: SECOND_LOOK };
  return askFor(
    model,
    { ...question, turns: [{ role: "user", text }], retracts: excusesMore },
    SecondOpinion,
  );
}

function ruledOn(claim: Claim, ruling: Ruling | undefined): Claim {
  if (!ruling?.reason) return claim;
  const { finding } = claim;
  switch (ruling.outcome) {
    case "refuted":
      return { ...claim, flaw: `A second reading refuted it: ${ruling.reason}` };
    case "not-new":
      return { ...claim, excuse: `A second reading found that it is not new: ${ruling.reason}` };
    case "minor":
      // Between two readers who are that far apart, the merge stays held.
      return finding.severity === "blocker"
        ? { ...claim, finding: { ...finding, severity: "major" } }
        : { ...claim, excuse: `A second reading found it minor: ${ruling.reason}` };
    case "stands":
    case "unsure":
      return claim;
  }
}

/** A claim goes only into one that still holds the merge. One that is already open keeps its own thread. */
function withoutRepeats(ruled: { claim: Claim; ruling: Ruling | undefined }[]): Claim[] {
  const byId = new Map(ruled.map(({ claim }) => [claim.finding.id, claim]));
  for (const { claim, ruling } of ruled) {
    const { id } = claim.finding;
    const [own, lead] = [byId.get(id), byId.get(ruling?.sameAs.trim() ?? "")];
    if (!own || !lead || lead === own || own.repeats || !isDue(lead) || lead.excuse) continue;
    byId.set(lead.finding.id, absorbed(lead, own));
    byId.delete(id);
  }
  return [...byId.values()];
}

const EXCUSING = /outcome\W{1,8}(refuted|not.new|minor)/gi;

function excusesMore(malformed: string, { rulings }: z.infer<typeof SecondOpinion>): boolean {
  const excusing = rulings.filter(({ outcome }) => outcome !== "stands" && outcome !== "unsure");
  return excusing.length > (malformed.match(EXCUSING)?.length ?? 0);
}
