import { parse as parseToml } from "smol-toml";
import { z } from "zod";
import { baseName } from "../../domain/file-kinds.ts";
import { originOf } from "../rules/supply-chain/origin.ts";
import { fixed, type Locked } from "./locks.ts";

const Named = z.object({ name: z.string(), version: z.string().default("") });
const Source = z.record(z.string(), z.string());

function tomlPackages<T extends z.ZodType>(text: string, entry: T): z.infer<T>[] {
  return z.object({ package: z.array(entry) }).parse(parseToml(text)).package;
}

const Crate = Named.extend({ source: z.string().optional(), checksum: z.string().optional() });

export function cargoLock(text: string): Locked[] {
  return tomlPackages(text, Crate).map(({ name, version, source = "", checksum }) => {
    const registry = /^(registry|sparse)\+/.test(source) ? source : undefined;
    return { name, version, registry, content: [source, checksum] };
  });
}

const PoetryPackage = Named.extend({ source: Source.optional(), files: z.unknown().optional() });

export function poetryLock(text: string): Locked[] {
  return tomlPackages(text, PoetryPackage).map(({ name, version, source, files }) => {
    const index = source?.type === "legacy" ? source.url : undefined;
    return { name, version, registry: source ? index : "pypi.org", content: [source, files] };
  });
}

const Download = z.object({ url: z.string().default(""), hash: z.string().optional() });
const UvPackage = Named.extend({
  source: Source,
  sdist: Download.optional(),
  wheels: z.array(Download).default([]),
});

/** Python takes `-`, `_` and `.` in a name for the same, in either case. */
export const plainName = (name: string) => name.toLowerCase().replace(/[_.]/g, "-");

export function uvLock(text: string): Locked[] {
  return tomlPackages(text, UvPackage).map(({ name, version, source, sdist, wheels }) => {
    const downloads = sdist ? [sdist, ...wheels] : wheels;
    const isOwn = downloads.every(
      ({ url }) =>
        originOf(url) === originOf(source.registry ?? "") &&
        plainName(baseName(url.split(/[?#]/)[0] ?? "")).startsWith(plainName(`${name}-${version}-`)),
    );
    return { name, version, registry: isOwn ? source.registry : undefined, content: [source, downloads] };
  });
}

const Archive = z.object({ url: z.string(), reference: z.string().nullish() }).optional();
const ComposerPackages = z
  .array(Named.extend({ type: z.string().optional(), source: Archive, dist: Archive }))
  .default([]);
const ComposerLock = z.object({ packages: ComposerPackages, "packages-dev": ComposerPackages });

/** Packages come straight from their authors' repositories, so each repository is a registry of its own. */
export function composerLock(text: string): Locked[] {
  const lock = ComposerLock.parse(JSON.parse(text));
  return [...lock.packages, ...lock["packages-dev"]].map(({ name, version, type, source, dist }) => ({
    name,
    version,
    registry: `${source?.url} ${dist?.url.replace(/\b[\da-f]{40}$/, "")}`,
    content: [source, dist, type],
    hasInstallScript: type === "composer-plugin",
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
    if (heading === "DEPENDENCIES")
      return [
        fixed(
          heading,
          lines.map((line) => line.replace(/ \(.*\)/, "")),
        ),
      ];
    return heading === "CHECKSUMS" ? [] : [fixed(heading, lines)];
  });
}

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
