import { mkdir, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import type { Sources } from "../../../domain/sources.ts";
import { decodeText } from "../../../text/decode.ts";
import { revealInvisible } from "../../../text/invisible.ts";
import type { Toolbox } from "../port.ts";
import { shownPath, untrusted } from "../tool-output.ts";

type Repository = Pick<Toolbox, "sources" | "mask">;
type Copy = { files: Map<string, string>; leftOut: string[] };

/** Each file is masked and written out, which takes far longer than a search of it. */
const MOST_BYTES = 64 * 2 ** 20;
const NAMED_LEFT_OUT = 10;
const INERT = ".inert";
/** What an agent would obey, and what would hide files from its search. */
const AGENT_CONFIG =
  /^((claude|agents)(\.\w+)?\.md|\.(claude|codex|agents|claude-plugin)|\.(mcp|claude)\.json|\.(git|rg)?ignore)$/i;
/** Windows reads a backslash or a colon as part of a path, and drops a name's last dots and spaces. */
const UNSAFE_NAME = /^$|^\.git$|[\\:\p{Cc}]|[. ]$/iu;

// Masking is the slow part, and a review makes several calls.
const copies = new WeakMap<Sources, Promise<Copy>>();

/** Fills an empty folder with the repository's text files, masked. Gives what the model should know of them. */
export async function copyTree(repository: Repository, folder: string): Promise<string> {
  const copy = await copyOf(repository);
  const leftOut = [...copy.leftOut];
  for (const [path, text] of copy.files) if (!(await wrote(join(folder, path), text))) leftOut.push(path);
  const about = [
    "The working directory holds a copy of the repository's text files, with secrets masked.",
    `Files and folders that would configure an agent have ${INERT} added to their names.`,
  ].join(" ");
  if (leftOut.length === 0) return about;
  const names = await Promise.all(
    leftOut.slice(0, NAMED_LEFT_OUT).map((path) => shownPath(path, repository.mask)),
  );
  const gap = `Some files are left out, for their size or their names. These are ${names.length} of ${leftOut.length}:`;
  return `${about} ${gap}\n${untrusted(names, [])}`;
}

function copyOf(repository: Repository): Promise<Copy> {
  const { sources } = repository;
  const copy = copies.get(sources) ?? masked(repository);
  copies.set(sources, copy);
  copy.catch(() => copies.delete(sources));
  return copy;
}

async function masked({ sources, mask }: Repository): Promise<Copy> {
  const contents = await sources.contents();
  const copy: Copy = { files: new Map(), leftOut: [...contents.leftOut.keys()] };
  let room = MOST_BYTES;
  for (const [path, bytes] of contents.files) {
    if (bytes.length > room || path.split("/").some((name) => UNSAFE_NAME.test(name))) {
      copy.leftOut.push(path);
      continue;
    }
    room -= bytes.length;
    const text = decodeText(bytes);
    if (!text.includes("\0")) copy.files.set(inert(await mask(path)), revealInvisible(await mask(text)));
  }
  return copy;
}

function inert(path: string): string {
  // Some file systems take other spellings of a letter for the same name.
  const renamed = (name: string) => (AGENT_CONFIG.test(name.normalize("NFKC")) ? name + INERT : name);
  return path.split("/").map(renamed).join("/");
}

/** A name may be too long here, or clash with one in another letter case. */
async function wrote(file: string, text: string): Promise<boolean> {
  try {
    await mkdir(dirname(file), { recursive: true });
    await writeFile(file, text, { flag: "wx", mode: 0o600 });
    return true;
  } catch {
    return false;
  }
}
