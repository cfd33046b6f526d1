import { mkdir, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import type { Sources } from "../../../domain/sources.ts";
import { decodeText } from "../../../text/decode.ts";
import { revealInvisible } from "../../../text/invisible.ts";
import type { Toolbox } from "../port.ts";

type Repository = Pick<Toolbox, "sources" | "mask">;
type Copy = { files: Map<string, string>; isWhole: boolean };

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
  const { files, isWhole } = await copyOf(repository);
  let written = 0;
  for (const [path, text] of files) if (await wrote(join(folder, path), text)) written += 1;
  return [
    "The working directory holds a copy of the repository's text files, with secrets masked.",
    `Files and folders that would configure an agent have ${INERT} added to their names.`,
    ...(isWhole && written === files.size ? [] : ["Some files are left out, for their size or their names."]),
  ].join(" ");
}

function copyOf(repository: Repository): Promise<Copy> {
  const { sources } = repository;
  const copy = copies.get(sources) ?? masked(repository);
  copies.set(sources, copy);
  copy.catch(() => copies.delete(sources));
  return copy;
}

async function masked({ sources, mask }: Repository): Promise<Copy> {
  const { files, isWhole } = await sources.contents();
  const safe = [...files].filter(([path]) => !path.split("/").some((name) => UNSAFE_NAME.test(name)));
  const copy = new Map<string, string>();
  for (const [path, bytes] of safe) {
    const text = decodeText(bytes);
    if (!text.includes("\0")) copy.set(inert(await mask(path)), revealInvisible(await mask(text)));
  }
  return { files: copy, isWhole: isWhole && safe.length === files.size };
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
