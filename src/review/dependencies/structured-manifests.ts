import { parse as parseToml } from "smol-toml";
import { pythonStep } from "./line-manifests.ts";
import { NotRoutine, requirementStep, type Step } from "./steps.ts";

/** A string that changed, with the keys that lead to it and the keys beside it. */
type Edit = { keys: string[]; siblings: string[]; before: string; after: string };

const NPM_TABLE = /^(dependencies|devDependencies|optionalDependencies)$/;
const CARGO_TABLE = /^(workspace\n|target\n.+\n)?((dev|build)[-_])?dependencies$/;
const POETRY_TABLE = /^tool\npoetry\n(dev-|group\n.+\n)?dependencies$/;
const PYTHON_LIST =
  /^(project\n(dependencies|optional-dependencies\n.+)|dependency-groups\n.+|tool\nuv\ndev-dependencies)$/;
const OTHER_SOURCE = /^(git|path|url|file|source|registry|registry-index|package)$/;

/** Peer dependencies and overrides are left out: they decide what other packages get. */
export const packageJson = manifest(JSON.parse, (edit) => tableStep(edit, NPM_TABLE));

/** A name with no vendor is the platform: PHP itself, or an extension. */
export const composerJson = manifest(JSON.parse, (edit) =>
  edit.keys[1]?.includes("/") ? tableStep(edit, /^require(-dev)?$/) : undefined,
);

export const cargoToml = manifest(parseToml, (edit) => tomlStep(edit, CARGO_TABLE));

export const pyprojectToml = manifest(parseToml, (edit) => {
  if (PYTHON_LIST.test(edit.keys.slice(0, -1).join("\n"))) return pythonStep(edit.before, edit.after);
  return edit.keys.some((key) => /^python$/i.test(key)) ? undefined : tomlStep(edit, POETRY_TABLE);
});

function manifest(parse: (text: string) => unknown, stepOf: (edit: Edit) => Step | undefined) {
  return (before: string, after: string): Step[] => {
    const steps = editsBetween(parse(before), parse(after), [], []).map((edit) => {
      const step = stepOf(edit);
      if (!step) throw new NotRoutine(`${edit.keys.join(".")} is not the version of a registry's package`);
      return step;
    });
    // A parser does not show comments, the order of keys or a key that is given twice.
    if (withoutNumbers(before) !== withoutNumbers(after)) throw new NotRoutine("more than versions changes");
    return steps;
  };
}

const withoutNumbers = (text: string) => text.replace(/\d[\d.]*/g, "0").trimEnd();

function tableStep({ keys, before, after }: Edit, table: RegExp): Step | undefined {
  const name = keys.at(-1);
  return name && table.test(keys.slice(0, -1).join("\n")) ? requirementStep(name, before, after) : undefined;
}

/** Either `name = "1.2"` or `name = { version = "1.2" }`. */
function tomlStep(edit: Edit, table: RegExp): Step | undefined {
  if (edit.keys.at(-1) !== "version") return tableStep(edit, table);
  if (edit.siblings.some((key) => OTHER_SOURCE.test(key))) return undefined;
  return tableStep({ ...edit, keys: edit.keys.slice(0, -1) }, table);
}

function editsBetween(before: unknown, after: unknown, keys: string[], siblings: string[]): Edit[] {
  if (Object.is(before, after)) return [];
  if (typeof before === "string" && typeof after === "string") return [{ keys, siblings, before, after }];
  const [old, current] = [childrenOf(before), childrenOf(after)];
  if (!old || !current) throw new NotRoutine(`${keys.join(".") || "the whole file"} changes`);
  const names = [...old.keys()];
  const stray = names.find((key) => !current.has(key)) ?? [...current.keys()].find((key) => !old.has(key));
  if (stray !== undefined) {
    throw new NotRoutine(`${[...keys, stray].join(".")} is ${old.has(stray) ? "removed" : "added"}`);
  }
  return names.flatMap((key) => editsBetween(old.get(key), current.get(key), [...keys, key], names));
}

function childrenOf(value: unknown): Map<string, unknown> | undefined {
  if (value instanceof Date) return new Map([["time", value.getTime()]]);
  return typeof value === "object" && value !== null ? new Map(Object.entries(value)) : undefined;
}
