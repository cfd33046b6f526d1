import type { Guidance } from "../domain/change.ts";
import { baseName } from "../domain/file-kinds.ts";
import type { IssueGuidance } from "../domain/issue.ts";
import type { Tree } from "../domain/sources.ts";
import { decodeText } from "../text/decode.ts";
import { parsePolicy } from "./parse.ts";
import { DEFAULT_POLICY, POLICY_PATHS, type Policy } from "./schema.ts";
import { scopeIn } from "./starter-scope.ts";

const inUsualFolders = (name: string) =>
  [".github/", ".gitea/", ".forgejo/", ".gitlab/", "", "docs/"].map((at) => at + name);

type Files = Pick<Tree, "list" | "read" | "ciFiles">;

const TEMPLATE_FOLDERS = [
  ".github/ISSUE_TEMPLATE",
  ".gitea/ISSUE_TEMPLATE",
  ".gitea/issue_template",
  ".forgejo/ISSUE_TEMPLATE",
  ".forgejo/issue_template",
  ".gitlab/issue_templates",
];
const PULL_TEMPLATES = [
  ...inUsualFolders("pull_request_template.md"),
  ".gitlab/merge_request_templates/Default.md",
];
const MAX_TEMPLATES = 8;

export type Found = { path: string; bytes: Uint8Array };

/** What the maintainers keep on the default branch. File names may be in any letter case. */
export class RepositoryFiles {
  readonly #tree: Files;
  readonly #folders = new Map<string, string[]>();

  /** With no tree, as outside a repository, there are no files and the defaults hold. */
  constructor(tree: Files | undefined) {
    this.#tree = tree ?? { list: async () => [], read: async () => undefined };
  }

  async policy(): Promise<Policy> {
    const found = await this.find(POLICY_PATHS);
    return found ? parsePolicy(found.bytes, found.path) : DEFAULT_POLICY;
  }

  async guidance({ review }: Policy): Promise<Guidance> {
    const instructions: Guidance["instructions"] = [];
    for (const wanted of review.instructionFiles) {
      const found = await this.find([wanted]);
      const text = textOf(found);
      if (found && text) instructions.push({ path: found.path, text });
    }
    const ciFiles = await this.#tree.ciFiles?.();
    return {
      ...(ciFiles && { ciFiles }),
      scope: scopeIn(textOf(await this.find([review.scopeFile]))),
      instructions,
      attributes: textOf(await this.find([".gitattributes"])),
      pullTemplate: textOf(await this.find(PULL_TEMPLATES)),
    };
  }

  /** The first of these files that exists. One that is spelt exactly so comes before any other. */
  async first(paths: string[]): Promise<{ path: string; text: string } | undefined> {
    const found = (await this.find(paths, { isExact: true })) ?? (await this.find(paths));
    return found && { path: found.path, text: decodeText(found.bytes).replace(/\r\n?/g, "\n") };
  }

  async issueGuidance(): Promise<IssueGuidance> {
    const templates: IssueGuidance["templates"] = [];
    for (const path of [...(await this.#templatePaths()), ...inUsualFolders("issue_template.md")]) {
      const text = textOf(await this.find([path]));
      if (text) templates.push({ path, text });
    }
    return { templates, securityPolicy: (await this.find(inUsualFolders("SECURITY.md")))?.path };
  }

  async #templatePaths(): Promise<string[]> {
    const paths: string[] = [];
    for (const folder of TEMPLATE_FOLDERS) {
      const names = await this.#list(folder);
      paths.push(
        ...names
          .filter((name) => /^(?!config\.).*\.(md|ya?ml)$/i.test(name))
          .map((name) => `${folder}/${name}`),
      );
    }
    return paths.slice(0, MAX_TEMPLATES);
  }

  /** The first of these files that exists, as it is stored. */
  async find(paths: string[], { isExact = false } = {}): Promise<Found | undefined> {
    for (const wanted of paths) {
      const name = baseName(wanted);
      const prefix = wanted.slice(0, -name.length).replace(/^\.?\//, "");
      const names = await this.#list(prefix.replace(/\/$/, ""));
      const match = names.includes(name)
        ? name
        : names.find((one) => !isExact && one.toLowerCase() === name.toLowerCase());
      const bytes = match && (await this.#tree.read(prefix + match));
      if (bytes) return { path: prefix + match, bytes };
    }
    return undefined;
  }

  async #list(folder: string): Promise<string[]> {
    const names = this.#folders.get(folder) ?? (await this.#tree.list(folder));
    this.#folders.set(folder, names);
    return names;
  }
}

/** A blank file says nothing, so it counts as absent. */
function textOf(found: Found | undefined): string | undefined {
  return (found && decodeText(found.bytes).replace(/\r\n?/g, "\n").trim()) || undefined;
}
