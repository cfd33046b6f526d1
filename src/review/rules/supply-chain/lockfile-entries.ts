import { baseName } from "../../../domain/file-kinds.ts";
import { type Excerpt, numbered } from "../sides.ts";
import { jsonFields } from "./json-fields.ts";
import { CODE_HOSTS, originOf } from "./origin.ts";

/** Where a locked package comes from. The name is empty when it is out of view. */
export type Entry = { name: string; origin: string; line: number };

/** Reads any excerpt, however odd. The parsers in review/dependencies give up on what they do not know. */
type Reader = (excerpt: Excerpt) => Entry[];

const NPM = "registry.npmjs.org";
const TOML_NAME = /^name = "([^"]+)"/;

const READERS = new Map<string, Reader>([
  ["package-lock.json", npmEntries],
  ["npm-shrinkwrap.json", npmEntries],
  ["composer.lock", composerEntries],
  ["yarn.lock", byLine(/^"?(@?[^@\s"]+)@/, yarnAddress)],
  ["pnpm-lock.yaml", byLine(/^ {2}['"]?\/?(@?[^@\s'"]+)[@/]/, pnpmAddress)],
  ["cargo.lock", byLine(TOML_NAME, (text) => /^\s*source\s*=\s*["']([^"']+)/.exec(text)?.[1])],
  ["uv.lock", byLine(TOML_NAME, (text) => /\b(?:registry|git|url)\s*=\s*["']([^"']+)/.exec(text)?.[1])],
  ["poetry.lock", poetryEntries],
  ["gemfile.lock", byLine(/^(GEM)$/, (text) => /^\s+remote: (\S+)/.exec(text)?.[1])],
]);

export function lockfileReader(path: string): Reader | undefined {
  return READERS.get(baseName(path).toLowerCase());
}

function entry(name: string, address: string | undefined, line: number): Entry[] {
  const origin = address === undefined ? undefined : originOf(address);
  return origin ? [{ name, origin, line }] : [];
}

function byLine(heading: RegExp, addressIn: (text: string) => string | undefined): Reader {
  return (excerpt) => {
    let name = "";
    return numbered(excerpt).flatMap(({ text, line }) => {
      name = text === "" ? "" : (heading.exec(text)?.[1] ?? name);
      return entry(name, addressIn(text), line);
    });
  };
}

function npmEntries(excerpt: Excerpt): Entry[] {
  return jsonFields(excerpt).flatMap(({ parents, name, value, line }) => {
    // The first lockfile format keeps a git or tarball address in `version`.
    if (name !== "resolved" && name !== "version") return [];
    const owner = parents.at(-1)?.split("node_modules/").at(-1) ?? "";
    return entry(/^[@\w]/.test(owner) ? owner : "", value, line);
  });
}

function yarnAddress(text: string): string | undefined {
  const classic = /^\s+"?resolved"?:?\s+"?([^"\s]+)/.exec(text)?.[1];
  const locator = /^\s+resolution: "?@?[^@]+@([^"\s]+)/.exec(text)?.[1];
  if (!locator?.startsWith("npm:")) return classic ?? locator;
  return new URLSearchParams(locator.split("::")[1]).get("__archiveUrl") ?? `https://${NPM}`;
}

function pnpmAddress(text: string): string | undefined {
  const address = /[\s{,](?:tarball|repo): ['"]?([^\s,'"}]+)/.exec(text)?.[1];
  return address ?? (/^\s+resolution: \{integrity/.test(text) ? `https://${NPM}` : undefined);
}

/** A package with no source table comes from PyPI. */
function poetryEntries(excerpt: Excerpt): Entry[] {
  const entries: Entry[] = [];
  for (const { text, line } of numbered(excerpt)) {
    const name = TOML_NAME.exec(text)?.[1];
    const address = /^url\s*=\s*["']([^"']+)/.exec(text)?.[1];
    if (name) entries.push({ name, origin: "pypi.org", line });
    if (address) entries.push(...entry(entries.pop()?.name ?? "", address, line));
  }
  return entries;
}

function composerEntries(excerpt: Excerpt): Entry[] {
  let [owner, type] = ["", ""];
  return jsonFields(excerpt).flatMap(({ parents, name, value, line }) => {
    if (name === "name" && value.includes("/")) owner = value;
    if (name === "type") type = value;
    const isDownload =
      /^(source|dist)$/.test(parents.at(-1) ?? "") || (parents.length === 1 && /^(git|zip|tar)$/.test(type));
    if (name !== "url" || !isDownload || parents.includes("funding")) return [];
    // Packagist keeps no archives: its packages come straight from their authors' accounts.
    return entry(owner, value, line).map((found) =>
      CODE_HOSTS.some((host) => found.origin.startsWith(`${host}/`))
        ? { ...found, origin: "packagist.org" }
        : found,
    );
  });
}
