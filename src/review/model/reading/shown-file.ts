import type { DiffLine, FileChange, Hunk } from "../../../domain/diff.ts";
import { cut, shownPath, visibleCode } from "../../../text/prompt-text.ts";
import type { Mask } from "../../../text/secrets.ts";
import { withShortLines } from "./long-lines.ts";
import type { Treatment } from "./selection.ts";

export type ShownLine = { margin: string; text: string };
export type ShownHunk = { heading: string; lines: ShownLine[] };

/** A file as the model may see it: every string is masked. It has hunks only if it is to be read. */
export type ShownFile = { path: string; label: string; treatment: Treatment; hunks: ShownHunk[] };

const MAX_HEADING = 160;
const PLAIN_MODE = "100644";
const SIGNS = { added: "+", removed: "-", context: " " };
const KINDS = {
  text: undefined,
  binary: "binary",
  symlink: "symbolic link, whose line is its target",
  submodule: "submodule, whose line is its commit",
};

export async function showFile(file: FileChange, treatment: Treatment, mask: Mask): Promise<ShownFile> {
  const path = await mask(file.path);
  const origin = file.oldPath === undefined ? "" : ` from ${shownPath(await mask(file.oldPath))}`;
  const facts = [file.status + origin, KINDS[file.kind], modeOf(file)].filter(Boolean);
  const label = `${shownPath(path)} (${facts.join("; ")})`;
  return treatment.as === "read"
    ? { path, label, treatment, hunks: await showHunks(file, mask) }
    : { path, label, treatment: { ...treatment, reason: await mask(treatment.reason) }, hunks: [] };
}

function modeOf({ oldMode, newMode, status }: FileChange): string | undefined {
  if (oldMode && newMode && oldMode !== newMode)
    return `mode changed from ${octal(oldMode)} to ${octal(newMode)}`;
  return status === "added" && newMode && newMode !== PLAIN_MODE ? `mode ${octal(newMode)}` : undefined;
}

const octal = (mode: string) => (/^[0-7]{1,6}$/.test(mode) ? mode : "an unknown one");

async function showHunks(file: FileChange, mask: Mask): Promise<ShownHunk[]> {
  return (await maskedHunks(file, mask)).map(({ heading, lines }) => ({
    heading: `@@ ${cut(heading, MAX_HEADING)}`.trimEnd(),
    // Only once it is masked, or a cut could leave half of a secret.
    lines: withShortLines(lines).map((line) => ({ margin: marginOf(line), text: line.text })),
  }));
}

/** The file's hunks, with secrets masked and invisible characters spelled out. */
export async function maskedHunks(file: FileChange, mask: Mask): Promise<Hunk[]> {
  // Masked as one text, since a private key spans lines and even hunks.
  const texts = await maskLines(file.hunks.flatMap(textsOf), mask);
  let next = 0;
  const take = () => visibleCode(texts[next++] ?? "");
  return file.hunks.map((hunk) => ({
    ...hunk,
    heading: take(),
    lines: hunk.lines.map((line) => ({ ...line, text: take() })),
  }));
}

const textsOf = (hunk: Hunk) => [hunk.heading, ...hunk.lines.map((line) => line.text)];

async function maskLines(lines: string[], mask: Mask): Promise<string[]> {
  if (lines.length === 0) return [];
  const masked = (await mask(lines.join("\n"))).split("\n");
  if (masked.length !== lines.length) throw new Error("Masking changed the number of lines in a diff.");
  return masked;
}

function marginOf(line: DiffLine): string {
  const number = line.kind === "removed" ? line.oldLine : line.newLine;
  return `${String(number).padStart(4)} ${SIGNS[line.kind]} `;
}
