import { z } from "zod";
import { asksRegistry, mapOf, registryOf } from "./javascript-locks.ts";
import { fixed, type Locked, without } from "./locks.ts";

/** npm rewrites these with the shape of the tree, or from what the registry says today. */
const NPM_INCIDENTAL = "dev optional devOptional peer extraneous license funding deprecated engines".split(
  " ",
);

const NpmEntry = z.looseObject({
  name: z.string().optional(),
  version: z.string().default(""),
  resolved: z.string().optional(),
  hasInstallScript: z.boolean().default(false),
  dependencies: mapOf(z.unknown()),
  devDependencies: mapOf(z.unknown()),
  optionalDependencies: mapOf(z.unknown()),
  peerDependencies: mapOf(z.unknown()),
});
const NpmLock = z.object({ packages: mapOf(NpmEntry), dependencies: z.unknown().optional() });

export function npmLock(text: string): Locked[] {
  const { packages, dependencies } = NpmLock.parse(JSON.parse(text));
  const installed = Object.entries(packages).map(([slot, entry]) => {
    if (slot.includes("node_modules/")) return npmPackage(slot, entry, NPM_INCIDENTAL);
    const tables = [
      entry.dependencies,
      entry.devDependencies,
      entry.optionalDependencies,
      entry.peerDependencies,
    ];
    const uses = tables.flatMap((table) => Object.keys(table));
    return { ...fixed(slot || "the project itself", [entry.version, uses]), uses };
  });
  return [...installed, ...npmTree(dependencies, "")];
}

/** The first format, which the second repeats for older clients. */
function npmTree(dependencies: unknown, parent: string): Locked[] {
  return Object.entries(mapOf(NpmEntry).parse(dependencies)).flatMap(([name, entry]) => {
    const slot = `${parent}/node_modules/${name}`;
    // Here `dependencies` holds the copies that are nested in it.
    return [
      npmPackage(slot, entry, [...NPM_INCIDENTAL, "dependencies"]),
      ...npmTree(entry.dependencies, slot),
    ];
  });
}

function npmPackage(slot: string, entry: z.infer<typeof NpmEntry>, incidental: string[]): Locked {
  const name = slot.split("node_modules/").at(-1) ?? slot;
  const { version, resolved, hasInstallScript } = entry;
  const needs = [entry.dependencies, entry.optionalDependencies, entry.peerDependencies].flatMap(
    Object.values,
  );
  // In the first format these are nested entries, which are judged by themselves.
  const isPlain = needs.every((need) => typeof need === "object" || asksRegistry(need));
  const registry = isPlain && (entry.name ?? name) === name ? registryOf(name, version, resolved) : undefined;
  return { name, version, registry, content: without(entry, incidental), slot, hasInstallScript };
}
