import type { Guidance } from "../domain/change.ts";
import { baseName } from "../domain/file-kinds.ts";
import type { Tree } from "../forge/port.ts";
import { decodeText } from "../text/decode.ts";
import { parsePolicy } from "./parse.ts";
import { DEFAULT_POLICY, POLICY_PATHS, type Policy } from "./schema.ts";

const TEMPLATE_PATHS = [".github", ".gitea", "", "docs"].map((folder) =>
  [folder, "pull_request_template.md"].filter(Boolean).join("/"),
);

type Found = { path: string; bytes: Uint8Array };

/** What the maintainers keep on the default branch. File names may be in any letter case. */
export class RepositoryFiles {
  readonly #tree: Tree | undefined;
  readonly #folders = new Map<string, Promise<string[]>>();

  /** With no tree, as outside a repository, there are no files and the defaults hold. */
  constructor(tree: Tree | undefined) {
    this.#tree = tree;
  }

  async policy(): Promise<Policy> {
    const found = await this.#first(POLICY_PATHS);
    return found ? parsePolicy(found.bytes, found.path) : DEFAULT_POLICY;
  }

  async guidance({ review }: Policy): Promise<Guidance> {
    const instructions: Guidance["instructions"] = [];
    for (const wanted of review.instructionFiles) {
      const found = await this.#first([wanted]);
      const text = textOf(found);
      if (found && text) instructions.push({ path: found.path, text });
    }
    return {
      scope: textOf(await this.#first([review.scopeFile])),
      instructions,
      pullTemplate: textOf(await this.#first(TEMPLATE_PATHS)),
    };
  }

  async #first(paths: string[]): Promise<Found | undefined> {
    if (!this.#tree) return undefined;
    for (const wanted of paths) {
      const name = baseName(wanted);
      const prefix = wanted.slice(0, -name.length).replace(/^\.?\//, "");
      const names = await this.#list(this.#tree, prefix.replace(/\/$/, ""));
      const match = names.includes(name)
        ? name
        : names.find((one) => one.toLowerCase() === name.toLowerCase());
      const bytes = match && (await this.#tree.read(prefix + match));
      if (bytes) return { path: prefix + match, bytes };
    }
    return undefined;
  }

  #list(tree: Tree, folder: string): Promise<string[]> {
    const names = this.#folders.get(folder) ?? tree.list(folder);
    this.#folders.set(folder, names);
    return names;
  }
}

/** A blank file says nothing, so it counts as absent. */
function textOf(found: Found | undefined): string | undefined {
  return (found && decodeText(found.bytes).replace(/\r\n?/g, "\n").trim()) || undefined;
}
