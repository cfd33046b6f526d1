import { isSource, isTest } from "../../../domain/file-kinds.ts";
import { cleaned } from "../../../text/prompt-text.ts";
import type { Mask } from "../../../text/secrets.ts";
import type { AnswerFinding } from "../answer.ts";
import { LIMITS } from "../answer.ts";
import { aboutAll, idAt } from "../memory/identity.ts";
import type { PanelAnswer } from "../panel/ask.ts";
import { weighedForTests } from "../panel/tests.ts";
import type { Part } from "../reading/parts.ts";
import type { Claim } from "./claim.ts";
import type { Codebase } from "./codebase.ts";
import type { FileCode } from "./file-code.ts";
import { lineOfDiff, locate, type Place } from "./locate.ts";
import { merged } from "./one-voice.ts";
import { fieldsAt, suggestionAt } from "./placing.ts";

/** `code` is the change's `codeId`. */
type Context = { codebase: Codebase; code: string; needsTests: boolean; mask: Mask };

/** In a part of more files, a finding with a wrong path is not looked for in the others. */
const MOST_FILES_SEARCHED = 10;

/** Each finding at the place where its quote stands. Those about one defect become one. */
export async function claimsOf(answers: PanelAnswer[], context: Context): Promise<Claim[]> {
  const claims: Claim[] = [];
  for (const from of answers) {
    for (const given of weighedForTests(from.answer, context.needsTests)) {
      const claim = await checked(given, from.part, context);
      const missesTest = given.aspect === "tests" && from.answer.tests === "missing";
      claims.push({
        ...(missesTest ? onUntestedCode(claim, from.part, context) : claim),
        from,
        evidence: given.evidence,
        seconded: [],
      });
    }
  }
  return merged(claims);
}

type Checked = Pick<Claim, "finding" | "flaw">;

/** A test that is not there cannot be quoted, so a wrong place does not cost the words that name it. */
function onUntestedCode(claim: Checked, part: Part, { codebase, code }: Context): Checked {
  const { path, severity, source, message } = claim.finding;
  const isChanged = codebase.isChanged(path);
  if (isChanged && (!claim.flaw || isTest(path))) return claim;
  const home = isChanged ? path : part.files.map((file) => file.path).find(isSource);
  return home ? { finding: aboutAll({ path: home, line: 1, severity, source, message }, code) } : claim;
}

async function checked(given: AnswerFinding, part: Part, context: Context): Promise<Checked> {
  const { codebase, mask } = context;
  const message = (await cleaned(given.message, LIMITS.message, mask)) || "The model gave no reason.";
  const said = { severity: given.severity, source: `model:${given.aspect}`, message };
  const unplaced = (path: string) => aboutAll({ path, line: 1, ...said }, context.code);
  if (given.path.trim() === "") return { finding: unplaced("") };

  const file =
    (await codebase.file(given.path)) ?? (await codebase.file(given.path.replace(/^[ab.]?\//, "")));
  const found = foundIn(file, given) ?? (await foundElsewhere(given, part, codebase));
  if (found) {
    const fields = { ...fieldsAt(found.file, found.place), ...said };
    const suggestion = await suggestionAt(found.file, found.place, given, mask);
    return { finding: { id: idAt(fields, found.place), ...fields, ...(suggestion && { suggestion }) } };
  }
  if (!file) {
    const path = await cleaned(given.path, LIMITS.path, mask);
    return { finding: unplaced(path), flaw: "There is no such file." };
  }
  const isAboutFile = given.quote.trim() === "" || file.isPartial;
  return { finding: unplaced(file.path), flaw: isAboutFile ? undefined : "Its quote is not in the file." };
}

type Found = { file: FileCode; place: Place };

function foundIn(file: FileCode | undefined, { quote, line }: AnswerFinding): Found | undefined {
  const place = file && (quote.trim() === "" ? lineOfDiff(file, line) : locate(file, quote, line));
  return place && { file, place };
}

/** A true finding is not lost to a wrong path, if just one other file has the quoted lines. */
async function foundElsewhere(given: AnswerFinding, part: Part, codebase: Codebase) {
  const paths = new Set(part.files.map(({ path }) => path));
  if (given.quote.trim() === "" || paths.size > MOST_FILES_SEARCHED) return undefined;
  const found: Found[] = [];
  for (const path of paths) {
    const candidate = foundIn(await codebase.file(path), given);
    if (candidate?.place.isWhole) found.push(candidate);
  }
  return found.length === 1 ? found[0] : undefined;
}
