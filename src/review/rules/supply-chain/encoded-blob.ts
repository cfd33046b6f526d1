import type { FileChange, Hunk } from "../../../domain/diff.ts";
import { isLockfile, isProse } from "../../../domain/file-kinds.ts";
import { isCiphertext } from "../../../text/ciphertext.ts";
import { joinLines, linesAfter } from "../passages.ts";
import type { Hit, Rule } from "../rule.ts";
import { decoded, encodedRuns, type Run } from "./encoded-runs.ts";
import { isMediaOrKey, programKind } from "./signatures.ts";

/** In decoded bytes. The longest digests and common signatures are well below this. */
const LONG = 150;
const LONG_IN_ESCAPES = 48;
const SHORTEST = 12;
/** How many characters around a run count as its surroundings. */
const NEAR = 240;

const ENCODED_BY_NATURE = /\.(svg|map|pem|crt|cer|csr|pub|asc|sig|jwks?|eml|har|pdf)$/i;
const DECODES =
  /\b(atob|b64decode|base64_decode|decode64|fromhex|unhexlify|hex2bin|FromBase64String)\b|,\s*["'](base64|hex)["']\s*\)|\bbase64\s+(-d|-D|--decode)|\bxxd\s+-r/;
const EXECUTES =
  /\b(eval|Function|execSync|system|popen|shell_exec|runIn(This|New)Context|subprocess\.\w+)\s?\(|(?<![.\w])exec\s?\(|(child_process["')]*|\bcp)\.exec\(|\beval\s+["$]|\|\s*(sudo )?((ba|z)?sh|python3?|node|perl)\b|\b(iex|Invoke-Expression)\b/;
const POWERSHELL_COMMAND = /\b(powershell|pwsh)\b.*\s-e(nc|ncodedcommand)?\s+["']?$/i;

/** What, just before a run, declares it to be something ordinary. */
const ORDINARY_LEAD = [
  /data:(image|font|audio|video|application\/(x-)?font|application\/vnd\.ms-font)[\w/+.;=-]*,$/,
  /sourceMappingURL=data:[\w/;=-]*,$/,
  /"image\/\w+":\s*\[?\s*"$/,
  /-----BEGIN [A-Z\d ]+-----(\\n|[\s"'`+,]|\w+: .*\n){0,40}$/,
  /\b(n|modulus|signature|sig|secure|mappings|public_?key)["']?\s?[:=]\s*["']?$/i,
  // The signature of a JSON Web Token follows its claims, which end in an encoded brace.
  /[\w-]{14}(fQ|[\dHXn]0|[\dA-Za-z]9)\.$/,
  /https?:\/\/[^\s"'`]*$/,
];

export const encodedBlob: Rule = ({ files }) =>
  files
    .filter((file) => !isLockfile(file.path))
    .flatMap((file) => file.hunks.flatMap((hunk) => checkHunk(file, hunk)));

function checkHunk({ path }: FileChange, hunk: Hunk): Hit[] {
  const { text, firstAdded } = joinLines(linesAfter(hunk));
  const removed = hunk.lines.flatMap((line) => (line.kind === "removed" ? line.text : [])).join("\n");
  // A blob that was there already is not added by an edit elsewhere on its line.
  const known = new Set(encodedRuns(removed).map((run) => run.body));
  return encodedRuns(text).flatMap((run) => {
    const message = known.has(run.body) ? undefined : objection(run, text, path);
    const added = message && firstAdded(run.from, run.to);
    return added ? [{ path, line: added.number, message, isWiderThanLine: true }] : [];
  });
}

function objection(run: Run, text: string, path: string): string | undefined {
  const bytes = decoded(run);
  if (bytes.length < SHORTEST) return undefined;
  const lead = text.slice(Math.max(run.from - NEAR, 0), run.from);
  if (!isProse(path) && isExecuted(run, bytes, lead, text.slice(run.to, run.to + NEAR))) {
    return `Code hidden in ${run.encoding} is decoded and run here. Write it out as plain source.`;
  }
  if (!isPayload(run, bytes) || isMediaOrKey(bytes)) return undefined;
  const program = programKind(bytes);
  if (!program && (ENCODED_BY_NATURE.test(path) || ORDINARY_LEAD.some((mark) => mark.test(lead))))
    return undefined;
  if (!program && isCiphertext(run.body, lead) && isOpaque(bytes)) return undefined;
  return `This adds ${program ?? `${bytes.length} bytes`} written in ${run.encoding}, which nobody can review. Commit it in a readable form or generate it in the build, or ask a maintainer to approve it.`;
}

function isExecuted(run: Run, bytes: Buffer, lead: string, trail: string): boolean {
  if (POWERSHELL_COMMAND.test(lead)) return true;
  // Long names fit the base64 alphabet too, but decode to noise.
  if (!isText(bytes) && !isCompressed(bytes)) return false;
  const around = lead + trail;
  return EXECUTES.test(around) && (run.encoding === "escape sequences" || DECODES.test(around));
}

function isPayload(run: Run, bytes: Buffer): boolean {
  if (run.encoding === "escape sequences") return bytes.length >= LONG_IN_ESCAPES && !isTable(bytes);
  if (bytes.length < LONG) return false;
  if (programKind(bytes) || (isText(bytes) && new Set(bytes).size > 4)) return !isToken(bytes);
  if (run.encoding === "hex")
    return share(run.body, /[a-f]/gi) > 0.1 && share(run.body, /\d/g) > 0.1 && !isDigestList(run);
  // Names, paths and sequences of letters lack the even mix that encoding gives.
  return share(run.body, /[A-Z]/g) > 0.25 && share(run.body, /[a-z]/g) > 0.2 && share(run.body, /\d/g) > 0.03;
}

/** Long runs are judged by their start. */
const SAMPLE = 4096;

function share(text: string, pattern: RegExp): number {
  const sample = text.slice(0, SAMPLE);
  return (sample.match(pattern)?.length ?? 0) / sample.length;
}

const isText = (bytes: Buffer) => share(bytes.toString("latin1", 0, SAMPLE), /[\t\n\r -~]/g) > 0.97;

const isCompressed = (bytes: Buffer) => /^(1f8b|78(01|9c|da))/.test(bytes.toString("hex", 0, 2));

/** As ciphertext is, and a script under its label is not. Ansible Vault writes its own in hex twice over. */
const isOpaque = (bytes: Buffer) =>
  (!isText(bytes) && !isCompressed(bytes)) ||
  /^[\da-f]{64}\n[\da-f]{64}\n[\da-f]+$/.test(bytes.toString("latin1"));

/** A JSON Web Token's header or claims. */
const isToken = (bytes: Buffer) =>
  /^\{"[^\n]*"(alg|iss|sub|aud|exp|iat)":/.test(bytes.toString("latin1", 0, SAMPLE));

const isDigestList = ({ rows }: Run) => rows.every((width) => [56, 64, 66, 96, 128].includes(width));

/** Character sets and lookup tables mostly count upwards, or repeat a value. */
function isTable(bytes: Buffer): boolean {
  return (
    bytes.filter((byte, index) => byte >= (bytes[index - 1] ?? 0)).length > bytes.length * 0.8 &&
    !isShellcode(bytes)
  );
}

/** A sled of x86 no-ops repeats a value too. */
const isShellcode = (bytes: Buffer) => bytes.includes(Buffer.alloc(16, 0x90));
