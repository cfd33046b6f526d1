import { z } from "zod";
import type { Model, Toolbox } from "../../../adapters/model/port.ts";
import { askFor } from "../../../adapters/model/structured.ts";
import { blocks, type Finding, worstFirst } from "../../../domain/finding.ts";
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
import { joined } from "./one-voice.ts";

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

type Context = {
  model: Model;
  overview: string;
  tools: Toolbox | undefined;
  codebase: Codebase;
  mask: Mask;
  /** The earlier findings that stay open, whether or not a reader repeats them. */
  open: Finding[];
};

/** Claims past this many in one part stand unchallenged. */
const MOST_CLAIMS = 25;
/** Of the objections that already stand. They are shown only so that a claim can be joined with one. */
const MOST_STANDING = 10;

/** Has a second call, one for each part, rule on what would newly stop the merge. */
export async function challenged(
  claims: Claim[],
  context: Context,
): Promise<{ claims: Claim[]; usage: Usage }> {
  const ruled = new Map<Claim, Claim>();
  const pairs: [string, string][] = [];
  const unrepeated = context.open.filter((finding) => !claims.some(({ repeats }) => repeats === finding));
  const repeated = claims.filter(({ repeats }) => repeats && blocks(repeats)).filter(stands);
  const standing = [...unrepeated.filter(blocks), ...repeated.map(({ finding }) => finding)];
  let usage = NO_USAGE;
  for (const [part, due] of groupBy(claims.filter(isDue), ({ from }) => from.part)) {
    const batch = due.slice(0, MOST_CLAIMS);
    const others = standing
      .filter(({ path }) => path !== "")
      .sort(worstFirst)
      .slice(0, MOST_STANDING);
    const reply = await ask(batch, others, part, context);
    usage = addUsage(usage, reply.usage);
    if ("failure" in reply) continue;
    const { rulings } = reply.answer;
    for (const claim of batch) {
      const [ruling, ...more] = rulings.filter(({ id }) => id.trim() === claim.finding.id);
      if (!ruling || more.some(({ outcome }) => outcome !== ruling.outcome)) continue;
      const reason = await cleaned(ruling.reason, LIMITS.reason, context.mask);
      const after = ruledOn(claim, { ...ruling, reason });
      ruled.set(claim, after);
      if (stands(after)) standing.push(after.finding);
    }
    const shown = new Set([...batch.map(({ finding }) => finding), ...others].map(({ id }) => id));
    const named = rulings.map(({ id, sameAs }): [string, string] => [id.trim(), sameAs.trim()]);
    pairs.push(...named.filter((pair) => pair.every((id) => shown.has(id))));
  }
  const all = claims.map((claim) => ruled.get(claim) ?? claim);
  return { claims: joined(all, pairs, unrepeated), usage };
}

const stands = ({ finding, flaw, excuse }: Claim) => blocks(finding) && !flaw && !excuse;

/** A finding about the change as a whole, or about a test that is not there, has no code to be held against. */
function isDue({ finding, flaw, repeats, from }: Claim): boolean {
  const lacksTest = asksForTest(finding) && from.answer.tests === "missing";
  return blocks(finding) && finding.path !== "" && !lacksTest && !flaw && !(repeats && blocks(repeats));
}

async function ask(
  claims: Claim[],
  standing: Finding[],
  part: Part,
  { model, overview, tools, codebase }: Context,
) {
  const text = `${untrusted(`${overview}\n\n${await caseFor(claims, standing, part, codebase)}`)}\n\nRule on each claim above.`;
  const question = { name: "refutation", system: SECOND_OPINION_INSTRUCTIONS, tools, limits: SECOND_LOOK };
  return askFor(
    model,
    { ...question, turns: [{ role: "user", text }], retracts: excusesMore },
    SecondOpinion,
  );
}

function ruledOn(claim: Claim, ruling: Ruling): Claim {
  if (!ruling.reason) return claim;
  const { finding } = claim;
  switch (ruling.outcome) {
    case "refuted":
      return { ...claim, flaw: `A second reading refuted it: ${ruling.reason}` };
    case "not-new":
      return { ...claim, excuse: `A second reading found that it is not new: ${ruling.reason}` };
    case "minor":
      // Between two readers who are that far apart, the merge stays held. As malice, it would be closed.
      return finding.severity === "blocker" && finding.source !== "model:intent"
        ? { ...claim, finding: { ...finding, severity: "major" } }
        : { ...claim, excuse: `A second reading found it minor: ${ruling.reason}` };
    case "stands":
    case "unsure":
      return claim;
  }
}

const EXCUSING = /outcome\W{1,8}(refuted|not.new|minor)/gi;

function excusesMore(malformed: string, { rulings }: z.infer<typeof SecondOpinion>): boolean {
  const excusing = rulings.filter(({ outcome }) => outcome !== "stands" && outcome !== "unsure");
  return excusing.length > (malformed.match(EXCUSING)?.length ?? 0);
}
