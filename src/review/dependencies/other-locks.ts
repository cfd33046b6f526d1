import { parse as parseToml } from "smol-toml";
import { z } from "zod";
import { baseName } from "../../domain/file-kinds.ts";
import { originOf } from "../rules/supply-chain/origin.ts";
import { fixed, type Locked, without } from "./locks.ts";

const Named = z.object({ name: z.string(), version: z.string().default("") });
const Source = z.record(z.string(), z.string());

function tomlPackages<T extends z.ZodType>(text: string, entry: T): z.infer<T>[] {
  return z.object({ package: z.array(entry) }).parse(parseToml(text)).package;
}

const Crate = Named.extend({
  source: z.string().optional(),
  checksum: z.string().optional(),
  dependencies: z.array(z.string()).default([]),
});

export function cargoLock(text: string): Locked[] {
  return tomlPackages(text, Crate).map(({ name, version, source = "", checksum, dependencies }) => {
    const registry = /^(registry|sparse)\+/.test(source) ? source : undefined;
    const uses = source ? [] : dependencies.map((one) => one.split(" ")[0] ?? one);
    return { name, version, registry, content: [source, checksum], uses };
  });
}

const PoetryPackage = Named.extend({
  source: Source.optional(),
  files: z.unknown().optional(),
  dependencies: z.record(z.string(), z.unknown()).default({}),
});

export function poetryLock(text: string): Locked[] {
  return tomlPackages(text, PoetryPackage).map(({ name, version, source, files, dependencies }) => {
    const index = source?.type === "legacy" ? source.url : undefined;
    const content = [source, files, Object.keys(dependencies)];
    return { name, version, registry: source ? index : "pypi.org", content };
  });
}

const Download = z.object({ url: z.string().default(""), hash: z.string().optional() });
const Needs = z.array(z.object({ name: z.string() })).default([]);
const NeedsByGroup = z.record(z.string(), Needs).default({});
const UvPackage = Named.extend({
  source: Source,
  sdist: Download.optional(),
  wheels: z.array(Download).default([]),
  dependencies: Needs,
  "optional-dependencies": NeedsByGroup,
  "dev-dependencies": NeedsByGroup,
});

/** Python takes `-`, `_` and `.` in a name for the same, in either case. */
export const plainName = (name: string) => name.toLowerCase().replace(/[_.]/g, "-");

export function uvLock(text: string): Locked[] {
  return tomlPackages(text, UvPackage).map(({ name, version, source, sdist, wheels, ...entry }) => {
    const downloads = sdist ? [sdist, ...wheels] : wheels;
    const isOwn = downloads.every(
      ({ url }) =>
        originOf(url) === originOf(source.registry ?? "") &&
        isFileOf(name, version, baseName(url.split(/[?#]/)[0] ?? "")),
    );
    const groups = [entry["optional-dependencies"], entry["dev-dependencies"]].flatMap((by) =>
      Object.values(by),
    );
    const needs = [entry.dependencies, ...groups].flat().map((need) => need.name);
    const registry = isOwn ? source.registry : undefined;
    const content = [source, downloads, [...new Set(needs)].sort()];
    return { name, version, registry, content, uses: source.registry ? [] : needs };
  });
}

/** The version is compared as it is written, or a project named `pad-1-2-4` could pass for a release of `pad`. */
export function isFileOf(name: string, version: string, file: string): boolean {
  const rest = file.slice(name.length);
  return (
    plainName(file.slice(0, name.length)) === plainName(name) &&
    rest.startsWith(`-${version}`) &&
    /^(-.+\.whl|\.tar\.gz|\.zip)$/.test(rest.slice(version.length + 1))
  );
}

const Archive = z.object({ url: z.string(), reference: z.string().nullish() }).optional();
const ComposerPackages = z
  .array(Named.extend({ type: z.string().optional(), source: Archive, dist: Archive }).loose())
  .default([]);
/** Composer copies these from what the registry says today. It builds its class loader from the others. */
const COMPOSER_INCIDENTAL = ["abandoned", "funding", "support", "time", "notification-url"];
const ComposerLock = z.object({ packages: ComposerPackages, "packages-dev": ComposerPackages });

/** Packages come straight from their authors' repositories, so each repository is a registry of its own. */
export function composerLock(text: string): Locked[] {
  const lock = ComposerLock.parse(JSON.parse(text));
  return [...lock.packages, ...lock["packages-dev"]].map((entry) => ({
    name: entry.name,
    version: entry.version,
    registry: `${entry.source?.url} ${entry.dist?.url.replace(/\b[\da-f]{40}$/, "")}`,
    content: without(entry, COMPOSER_INCIDENTAL),
    hasInstallScript: entry.type === "composer-plugin",
  }));
}

export function gemfileLock(text: string): Locked[] {
  const sections = text.trim().split(/\n(?=\S)/);
  const sums = new Map(
    [...text.matchAll(/^ {2}(\S+ \(\S+\)) (sha\d+=\S+)$/gm)].map(([, gem, sum]) => [gem, sum]),
  );
  return sections.flatMap((section) => {
    const [heading = "", ...lines] = section.trimEnd().split("\n");
    if (heading === "GEM") return gems(lines, sums);
    if (heading === "DEPENDENCIES") return [fixed(heading, lines.map(withoutRequirement))];
    return heading === "CHECKSUMS" ? [] : [fixed(heading, lines)];
  });
}

const withoutRequirement = (line: string) => line.replace(/ \(.*\)/, "");

function gems(lines: string[], sums: Map<string | undefined, string | undefined>): Locked[] {
  const registry = lines.filter((line) => /^ {2}\S/.test(line)).join();
  return lines
    .filter((line) => !/^( {2}| {6})\S/.test(line))
    .map((line) => {
      const [, name, version, platform] = /^ {4}(\S+) \(([^-)]+)(-\S+)?\)$/.exec(line) ?? [];
      if (!name || !version) throw new SyntaxError("not a gem");
      return { name, version, registry, content: [platform, sums.get(line.trim())] };
    });
}
