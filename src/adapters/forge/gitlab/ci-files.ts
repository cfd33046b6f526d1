import { parseAllDocuments } from "yaml";
import { decodeText } from "../../../text/decode.ts";
import { globMatcher } from "../../../text/globs.ts";

type Files = {
  read(path: string): Promise<Uint8Array | undefined>;
  /** Every path below a folder, at any depth. */
  below(folder: string): Promise<string[]>;
};

/** GitLab's own limit for one pipeline is 150. */
const MOST_FILES = 300;
const MOST_BYTES = 2 ** 21;
/** GitLab includes no other kind of file. */
const ANY_YAML = "**/*.{yml,yaml}";

/** The file that a project's pipelines start from. Undefined if it is kept in another project, or at a URL. */
export function entryOf(setting: string | null | undefined): string | undefined {
  return /@|:\/\//.test(setting ?? "") ? undefined : setting?.replace(/^\/+/, "") || ".gitlab-ci.yml";
}

/**
 * Globs of the pipeline's file, and of all that it includes or starts a child pipeline from, at any depth and
 * whether or not that exists yet. What cannot be followed to its end could be any YAML file.
 */
export async function ciFilesFrom(entry: string, files: Files): Promise<string[]> {
  const globs = new Set([entry]);
  const paths = new Set([entry]);
  for (const path of paths) {
    const bytes = await files.read(path);
    const included = bytes ? includesIn(bytes) : [];
    if (!included || paths.size > MOST_FILES) return [...globs, ANY_YAML];
    for (const name of included) {
      const { glob, folder } = globOf(name);
      if (globs.has(glob)) continue;
      globs.add(glob);
      const found = folder === undefined ? [name] : (await files.below(folder)).filter(globMatcher([glob]));
      for (const one of found) paths.add(one);
    }
  }
  return [...globs];
}

/** To GitLab `**` crosses folders wherever it stands, and so may a variable. `folder` is where the search starts. */
function globOf(name: string): { glob: string; folder?: string } {
  const plain = (text: string) => text.replace(/[!{}()[\]\\]/g, "?");
  const wild = name.search(/[*$]/);
  if (wild < 0) return { glob: plain(name) };
  const start = name.slice(0, name.lastIndexOf("/", wild) + 1);
  return { glob: /\*\*|\$/.test(name) ? plain(start) + ANY_YAML : plain(name), folder: start.slice(0, -1) };
}

/** Undefined if the file cannot be read. */
function includesIn(bytes: Uint8Array): string[] | undefined {
  if (bytes.length > MOST_BYTES) return undefined;
  try {
    const documents = parseAllDocuments(decodeText(bytes), {
      logLevel: "silent",
      merge: true,
      uniqueKeys: false,
    });
    if (documents.some(({ errors }) => errors.length > 0)) return undefined;
    return documents
      .map((document): unknown => document.toJS({ maxAliasCount: 10_000 }))
      .flatMap((top) => [
        top,
        ...Object.values(fields(top)).map((job) => fields(job).trigger),
        fields(top).spec,
      ])
      .flatMap((holder) => [fields(holder).include].flat(2))
      .flatMap(namedBy)
      .map((name) => name.replace(/^(\.?\/)+/, ""))
      .filter(Boolean);
  } catch {
    // An alias that is unknown, or that multiplies without end.
    return undefined;
  }
}

const fields = (value: unknown): Record<string, unknown> => (typeof value === "object" ? { ...value } : {});

/** `project` and `component` may name this very project, so their files count as if they did. */
function namedBy(include: unknown): string[] {
  if (typeof include === "string") return /^https?:\/\//i.test(include) ? [] : [include];
  const { local, file, component } = fields(include);
  const name = typeof component === "string" && component.split("@")[0]?.split("/").at(-1);
  const templates = name ? [`templates/${name}.yml`, `templates/${name}/template.yml`] : [];
  return [local, file, templates].flat().filter((one) => typeof one === "string");
}
