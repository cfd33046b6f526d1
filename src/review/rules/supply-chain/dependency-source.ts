import type { Rule } from "../rule.ts";
import { type Excerpt, quoted, type Sighting } from "../sides.ts";
import { newlyFound, statements } from "./formats.ts";
import { jsonFields, OUT_OF_VIEW, parentsInView } from "./json-fields.ts";
import { remoteNpmDependencies } from "./npm-dependencies.ts";
import { isPublicRegistry, originOf } from "./origin.ts";

const ADDRESS = /(?<![\w+])[a-z][a-z+]{1,15}:\/\/[^\s"']+|\bgit@[\w.-]+:[^\s"']+/gi;
const TOML_SOURCE = /(?:^|[{,.\s])["']?(git|url|file|index|registry-index|registry)["']?\s*=\s*["']([^"']+)/;
const TOML_PIN = /\b(?:rev|branch|tag|ref)\s*=\s*["']([^"']+)/;
const TOML_INDEX = /^(extra-index-url|index-url|find-links)\s*=/;
const DIRECT_REFERENCE = /[\w\]]\s?@\s*([a-z+]{2,16}:\/\/[^\s"']+)/g;
const REQUIREMENT_WITH_ADDRESS = /^(--?\w|[\w.[\], -]{1,200}@|[a-z+]+:\/\/)/i;
const SOURCE_TABLE = /dependencies|packages|source|index|patch|replace|registries/;

export const dependencySource: Rule = newlyFound([
  {
    path: /(^|\/)package\.json$/i,
    nested: true,
    find: (excerpt) =>
      remoteNpmDependencies(excerpt).map(({ name, value, line }) => remote(value, line, name)),
  },
  { path: /(^|\/)composer\.json$/i, nested: true, find: composerRepositories },
  {
    path: /(^|\/)(pyproject\.toml|pipfile|cargo\.toml|\.cargo\/config(\.toml)?)$/i,
    nested: true,
    find: tomlSources,
  },
  { path: /(requirements|constraints)([\w.-]{0,60}|\/[\w.-]+)\.(txt|in)$/i, find: requirementSources },
  { path: /(^|\/)(gemfile|gems\.rb)$/i, find: gemSources },
  { path: /(^|\/)go\.mod$/i, find: goReplacements },
  { path: /(^|\/)(\.npmrc|\.yarnrc(\.yml)?|pnpm-workspace\.yaml)$/i, find: registrySettings },
]);

function remote(address: string, line: number, detail = ""): Sighting {
  const message = `This takes code from ${quoted(address)} instead of the public registry. Depend on a published version, or ask a maintainer to approve this source.`;
  return { key: `${address} ${detail}`, line, message };
}

function foreignAddresses(text: string, line: number): Sighting[] {
  return (text.match(ADDRESS) ?? []).filter(isForeign).map((address) => remote(address, line));
}

function isForeign(address: string): boolean {
  return !/^(git\+)?file:/.test(address) && !isPublicRegistry(originOf(address));
}

function requirementSources(excerpt: Excerpt): Sighting[] {
  // `-ihttps://host` is an option and its value, with no space between them.
  return statements(excerpt)
    .filter(({ text }) => REQUIREMENT_WITH_ADDRESS.test(text))
    .flatMap(({ text, line }) => foreignAddresses(text.replace(/^-[ief]/, ""), line));
}

function registrySettings(excerpt: Excerpt): Sighting[] {
  return statements(excerpt)
    .filter(({ text }) => /^["']?(--|@[\w.-]+:)?(registry|npmRegistryServer)["']?[\s=:]/i.test(text))
    .flatMap(({ text, line }) => foreignAddresses(text, line));
}

function tomlSources(excerpt: Excerpt): Sighting[] {
  let table: string | undefined;
  return statements(excerpt).flatMap(({ text, line }) => {
    table = /^\[\[?([^\]=,]+)\]\]?$/.exec(text)?.[1] ?? table;
    if (table?.endsWith("urls") || /^(description|urls)\b/.test(text)) return [];
    if (TOML_INDEX.test(text)) return foreignAddresses(text, line);
    const [, key, value = ""] = TOML_SOURCE.exec(text) ?? [];
    const isSource = key === "git" || table === undefined || SOURCE_TABLE.test(table);
    const direct = [...text.matchAll(DIRECT_REFERENCE)].flatMap(([, address]) => address ?? []);
    const pin = TOML_PIN.exec(text)?.[1];
    return (isSource && originOf(value) ? [value] : direct)
      .filter(isForeign)
      .map((address) => remote(address, line, pin));
  });
}

function gemSources(excerpt: Excerpt): Sighting[] {
  const source = /(?:^|[\s,(:])(git|github|gitlab|bitbucket|gist|source)(?::|\s*=>|\s|\()\s*["']([^"']+)/;
  return statements(excerpt).flatMap(({ text, line }) => {
    const address = source.exec(text)?.[2];
    const pin = /\b(?:ref|branch|tag)(?::|\s*=>)\s*["']([^"']+)/.exec(text)?.[1];
    return address && isForeign(address) ? [remote(address, line, pin)] : [];
  });
}

function goReplacements(excerpt: Excerpt): Sighting[] {
  return statements(excerpt).flatMap(({ text, line }) => {
    const [left = "", right = ""] = text.replace(/^replace\s+|"/g, "").split("=>");
    const [module] = left.split(/\s/);
    // A folder on disk takes no version.
    const [replacement, version] = right.trim().split(/\s+/);
    return replacement && version && replacement !== module ? [remote(replacement, line, version)] : [];
  });
}

function composerRepositories(excerpt: Excerpt): Sighting[] {
  const fields = jsonFields(excerpt);
  const isRepositoryType = (index: number) =>
    fields[index]?.name === "type" &&
    /^(vcs|git|github|gitlab|svn|hg|composer|zip|tar)$/.test(fields[index].value);
  return fields
    .filter((field, index) =>
      field.parents.at(-1) === OUT_OF_VIEW
        ? isRepositoryType(index - 1) || isRepositoryType(index + 1)
        : parentsInView(field)[0] === "repositories",
    )
    .filter(({ name }) => name === "url")
    .flatMap(({ value, line }) => foreignAddresses(value, line));
}
