import { z } from "zod";
import { groupBy } from "../../text/group-by.ts";
import { CONFIGURED, mapOf, PACKAGE_NAME, parseYaml, splitAtVersion } from "./javascript-locks.ts";
import { fixed, type Locked, without } from "./locks.ts";

const PnpmUses = mapOf(z.object({ version: z.string() }));
const PnpmProject = z.object({
  dependencies: PnpmUses,
  devDependencies: PnpmUses,
  optionalDependencies: PnpmUses,
});
const PnpmPackage = z.object({
  name: z.string().optional(),
  version: z.string().optional(),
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
}).loose();
/** Every other key at the top is a setting. */
const PNPM_LISTS = [
  ...Object.keys(PnpmProject.shape),
  "importers",
  "packages",
  "snapshots",
  "catalogs",
  "time",
];

const withoutPeers = (version: string) => version.split("(")[0] ?? version;

export function pnpmLock(text: string): Locked[] {
  const lock = PnpmLock.parse(parseYaml(text));
  const packages = pnpmPackages(lock);
  const direct = Object.entries({ "": lock, ...lock.importers }).flatMap(([slot, project]) =>
    [project.dependencies, project.devDependencies, project.optionalDependencies]
      .flatMap((uses) => Object.entries(uses))
      .map(([name, { version }]) => ({ ...pnpmUse(name, version), slot, uses: [name] })),
  );
  const aliases = [...Object.values(lock.packages), ...Object.values(lock.snapshots)]
    .flatMap((entry) => Object.entries({ ...entry.dependencies, ...entry.optionalDependencies }))
    .map(([name, version]) => pnpmUse(name, version))
    .filter(({ registry }) => registry === undefined);
  const settings = fixed("a setting", without(lock, PNPM_LISTS));
  const published = new Map(packages.map((entry) => [`${entry.name}@${entry.version}`, entry]));
  const resolved = direct.map((use) => ({ ...use, ...published.get(`${use.name}@${use.version}`) }));
  return [...packages, ...resolved, ...aliases, settings];
}

/** pnpm lays a package's snapshots and its entry over each other, so either can say what is fetched. */
function pnpmPackages({ packages, snapshots }: z.infer<typeof PnpmLock>): Locked[] {
  const listed = [...Object.entries(packages), ...Object.entries(snapshots)];
  const releases = groupBy(listed, ([key]) => withoutPeers(key).replace(/^\//, ""));
  return [...releases].map(([release, group]) => {
    const entries = group.map(([, entry]) => entry);
    const [name, version] = splitAtVersion(release);
    const all = (of: (entry: z.infer<typeof PnpmPackage>) => string[]) =>
      [...new Set(entries.flatMap(of))].sort();
    const origin = all((one) => [
      ...Object.entries(one.resolution).map((field) => field.join(" ")),
      ...[one.name ?? [], one.version ?? []].flat().map((word) => `as ${word}`),
    ]);
    const needs = all((one) => Object.keys({ ...one.dependencies, ...one.optionalDependencies }));
    const isPublished = PACKAGE_NAME.test(name) && /^integrity \S+$/.test(origin.join(" "));
    const hasInstallScript = entries.some(({ requiresBuild }) => requiresBuild === "true");
    const content = [origin, needs, hasInstallScript];
    return { name, version, registry: isPublished ? CONFIGURED : undefined, content, hasInstallScript };
  });
}

/** Anything but a version here is an alias, a link or an address. */
function pnpmUse(name: string, reference: string): Locked {
  const version = withoutPeers(reference);
  return { name, version, registry: /^\d[^@:/]*$/.test(version) ? CONFIGURED : undefined, content: null };
}
