import { z } from "zod";
import {
  asksRegistry,
  CONFIGURED,
  mapOf,
  PACKAGE_NAME,
  parseYaml,
  registryOf,
  splitAtVersion,
} from "./javascript-locks.ts";
import { fixed, type Locked } from "./locks.ts";

const BerryEntry = z.looseObject({
  version: z.string(),
  resolution: z.string().optional(),
  dependencies: mapOf(z.string()),
});

export function yarnLock(text: string): Locked[] {
  return /^__metadata:/m.test(text) ? berryLock(text) : classicLock(text);
}

function berryLock(text: string): Locked[] {
  const { __metadata, ...entries } = mapOf(BerryEntry).parse(parseYaml(text));
  return Object.entries(entries).flatMap(([heading, entry]) =>
    heading.split(", ").map((slot) => {
      const [name] = splitAtVersion(slot);
      const { version, resolution } = entry;
      if (resolution?.startsWith(`${name}@workspace:`)) {
        const uses = Object.keys(entry.dependencies);
        return { ...fixed(name, [{ ...entry, dependencies: uses }]), uses };
      }
      // Yarn patches a few packages itself, such as TypeScript.
      const ownPatch = `${name}@patch:${name}@npm%3A${version}#optional!builtin<compat/${name}>::`;
      const isPublished = resolution === `${name}@npm:${version}` || resolution?.startsWith(ownPatch);
      const isPlain = PACKAGE_NAME.test(name) && Object.values(entry.dependencies).every(asksRegistry);
      const registry = isPublished && isPlain ? CONFIGURED : undefined;
      return { name, version, registry, content: entry, slot, isRange: true };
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
    const isPlain = lines.every((line) => asksRegistry(/^ {4}\S+ +(.*)/.exec(line)?.[1] ?? ""));
    return heading
      .slice(0, -1)
      .split(", ")
      .map((slot) => {
        const [name] = splitAtVersion(slot);
        return {
          name,
          version,
          registry: isPlain ? registryOf(name, version, fields.get("resolved")) : undefined,
          content: lines,
          slot,
          isRange: true,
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
