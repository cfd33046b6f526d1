import { parse } from "yaml";
import { z } from "zod";
import { fixed, type Locked } from "./locks.ts";

/** For an entry with no address, which comes from whichever registry is configured. */
const CONFIGURED = "the configured registry";

const mapOf = <T extends z.ZodType>(value: T) => z.record(z.string(), value).default({});
// Every value stays a string. Looking for repeated keys takes quadratic time, and the tools refuse them.
const parseYaml = (text: string): unknown =>
  parse(text, { schema: "failsafe", uniqueKeys: false, logLevel: "error" });

/** `@scope/name@1.2.3` as its name and the rest. */
function splitAtVersion(text: string): [name: string, rest: string] {
  const at = text.indexOf("@", 1);
  if (at < 0) throw new SyntaxError("no version");
  return [text.slice(0, at), text.slice(at + 1)];
}

/** Anyone can publish on a registry, so the address must be that of this package at this version. */
function registryOf(name: string, version: string, resolved: string | undefined): string | undefined {
  if (resolved === undefined) return CONFIGURED;
  const address = resolved.replace(/#[\da-f]{40}$/, "");
  const tail = `/${name}/-/${name.split("/").at(-1)}-${version}.tgz`;
  return address.endsWith(tail) ? address.slice(0, -tail.length) : undefined;
}

const NpmEntry = z.object({
  name: z.string().optional(),
  version: z.string().default(""),
  resolved: z.string().optional(),
  integrity: z.string().optional(),
  hasInstallScript: z.boolean().default(false),
  dependencies: z.unknown().optional(),
  optionalDependencies: z.unknown().optional(),
});
const NpmLock = z.object({ packages: mapOf(NpmEntry), dependencies: z.unknown().optional() });

export function npmLock(text: string): Locked[] {
  const { packages, dependencies } = NpmLock.parse(JSON.parse(text));
  const installed = Object.entries(packages).map(([slot, entry]) => {
    if (!slot.includes("node_modules/")) return fixed(slot || "the project's own version", entry.version);
    const needs = [entry.dependencies, entry.optionalDependencies, entry.hasInstallScript];
    return npmPackage(slot, entry, needs);
  });
  return [...installed, ...npmTree(dependencies, "")];
}

/** The first format, which the second repeats for older clients. */
function npmTree(dependencies: unknown, parent: string): Locked[] {
  return Object.entries(mapOf(NpmEntry).parse(dependencies)).flatMap(([name, entry]) => {
    const slot = `${parent}/node_modules/${name}`;
    return [npmPackage(slot, entry, []), ...npmTree(entry.dependencies, slot)];
  });
}

function npmPackage(slot: string, entry: z.infer<typeof NpmEntry>, needs: unknown[]): Locked {
  const name = slot.split("node_modules/").at(-1) ?? slot;
  const { version, resolved, integrity, hasInstallScript } = entry;
  const registry = (entry.name ?? name) === name ? registryOf(name, version, resolved) : undefined;
  const content = [entry.name, resolved, integrity, needs];
  return { name, version, registry, content, slot, hasInstallScript };
}

const PnpmUses = mapOf(z.object({ version: z.string() }));
const PnpmProject = z.object({
  dependencies: PnpmUses,
  devDependencies: PnpmUses,
  optionalDependencies: PnpmUses,
});
const PnpmPackage = z.object({
  resolution: mapOf(z.string()),
  requiresBuild: z.string().optional(),
  dependencies: mapOf(z.string()),
  optionalDependencies: mapOf(z.string()),
});
const PnpmLock = PnpmProject.extend({
  lockfileVersion: z.string().regex(/^[69]\./),
  importers: mapOf(PnpmProject),
  packages: mapOf(PnpmPackage),
  snapshots: mapOf(PnpmPackage),
  overrides: z.unknown().optional(),
  patchedDependencies: z.unknown().optional(),
});

const withoutPeers = (version: string) => version.split("(")[0] ?? version;

export function pnpmLock(text: string): Locked[] {
  const lock = PnpmLock.parse(parseYaml(text));
  const packages = Object.entries(lock.packages).map(([key, { resolution, requiresBuild }]): Locked => {
    const [name, version] = splitAtVersion(withoutPeers(key).replace(/^\//, ""));
    const registry = Object.keys(resolution).join() === "integrity" ? CONFIGURED : undefined;
    return { name, version, registry, content: resolution, hasInstallScript: requiresBuild === "true" };
  });
  const direct = Object.entries({ "": lock, ...lock.importers }).flatMap(([slot, project]) =>
    [project.dependencies, project.devDependencies, project.optionalDependencies]
      .flatMap((uses) => Object.entries(uses))
      .map(([name, { version }]) => ({ ...pnpmUse(name, version), slot })),
  );
  const aliases = [...Object.values(lock.packages), ...Object.values(lock.snapshots)]
    .flatMap((entry) => Object.entries({ ...entry.dependencies, ...entry.optionalDependencies }))
    .map(([name, version]) => pnpmUse(name, version))
    .filter(({ registry }) => registry === undefined);
  const settings = fixed("an override or a patch", [lock.overrides, lock.patchedDependencies]);
  const published = new Map(packages.map((entry) => [`${entry.name}@${entry.version}`, entry]));
  const resolved = direct.map((use) => ({ ...use, ...published.get(`${use.name}@${use.version}`) }));
  return [...packages, ...resolved, ...aliases, settings];
}

/** Anything but a version here is an alias, a link or an address. */
function pnpmUse(name: string, reference: string): Locked {
  const version = withoutPeers(reference);
  return { name, version, registry: /^\d[^@:/]*$/.test(version) ? CONFIGURED : undefined, content: null };
}

const BerryEntry = z.object({
  version: z.string(),
  resolution: z.string().optional(),
  checksum: z.string().optional(),
});

export function yarnLock(text: string): Locked[] {
  return /^__metadata:/m.test(text) ? berryLock(text) : classicLock(text);
}

function berryLock(text: string): Locked[] {
  const { __metadata, ...entries } = mapOf(BerryEntry).parse(parseYaml(text));
  return Object.entries(entries).flatMap(([heading, { version, resolution, checksum }]) =>
    heading.split(", ").map((slot) => {
      const [name] = splitAtVersion(slot);
      // Yarn patches a few packages itself, such as TypeScript.
      const ownPatch = `${name}@patch:${name}@npm%3A${version}#optional!builtin<compat/${name}>::`;
      const isPublished = resolution === `${name}@npm:${version}` || resolution?.startsWith(ownPatch);
      const registry = isPublished ? CONFIGURED : undefined;
      return { name, version, registry, content: [resolution, checksum], slot };
    }),
  );
}

function classicLock(text: string): Locked[] {
  const blocks = text.replace(/^#.*/gm, "").replaceAll('"', "").trim();
  return blocks.split(/\n(?=\S)/).flatMap((block) => {
    const [heading = "", ...lines] = block.trimEnd().split("\n");
    const fields = new Map(lines.flatMap(classicField));
    const version = fields.get("version");
    if (!heading.endsWith(":") || !version) throw new SyntaxError("not an entry");
    return heading
      .slice(0, -1)
      .split(", ")
      .map((slot) => {
        const [name] = splitAtVersion(slot);
        return {
          name,
          version,
          registry: registryOf(name, version, fields.get("resolved")),
          content: lines,
          slot,
        };
      });
  });
}

function classicField(line: string): [string, string][] {
  const [, key, value] = /^ {2}(\w+):? +(\S.*)$/.exec(line) ?? [];
  if (key && value) return [[key, value]];
  if (/^ {2}\w+:$|^ {4}\S/.test(line)) return [];
  throw new SyntaxError("not a field");
}
