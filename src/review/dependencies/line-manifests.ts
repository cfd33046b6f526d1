import { NotRoutine, requirementStep, type Step } from "./steps.ts";

// Each names the dependency and its requirement. Whatever comes before and after must stay as it is.
const PYTHON =
  /^(?<lead>(?<name>\w[\w.-]*)(\[[\w, .-]*\])? ?\(?)(?<wanted>[=~]= ?[\d.]+)(?<rest>\)?\s*([;#].*)?)$/;
const GEM = /^(?<lead>\s*gem[ (]["'](?<name>[\w.-]+)["'], *["'])(?<wanted>[^"']+)(?<rest>["'].*)$/;
const GO = /^(?<lead>\s*(require )?(?<name>\w[\w./~-]*) )(?<wanted>v\S+)(?<rest>( \/\/.*)?)$/;

const HASH = /(?<!\s)\s+--hash=sha\d{3}:[\da-f]+/g;
const GEM_SOURCE = /\b(git|github|gitlab|bitbucket|gist|path|source)\b/;

export function pythonStep(before: string, after: string): Step {
  return lineStep(PYTHON, before, after);
}

export function requirementsTxt(before: string, after: string): Step[] {
  // Only before a hash: pip does not carry a comment over a backslash, and would read the next line.
  const joined = (text: string) => text.replace(/ \\\n[ \t]*(?=--hash=)/g, " ");
  return changedLines(joined(before), joined(after)).map(([old, current]) => {
    const [bareOld, bareCurrent] = [old.replace(HASH, ""), current.replace(HASH, "")];
    if (bareOld !== old && bareCurrent === current) throw new NotRoutine("a requirement loses its hashes");
    return pythonStep(bareOld, bareCurrent);
  });
}

export function gemfile(before: string, after: string): Step[] {
  return changedLines(before, after).map(([old, current]) => {
    const step = lineStep(GEM, old, current);
    const options = GEM.exec(current)?.groups?.rest ?? "";
    if (GEM_SOURCE.test(options)) throw new NotRoutine(`${step.name} does not come from the registry`);
    return step;
  });
}

export function goMod(before: string, after: string): Step[] {
  const required = new Set<number>();
  const replaced = new Set<string | undefined>();
  let block: string | undefined;
  for (const [index, line] of after.split("\n").entries()) {
    block = /^\s*\)/.test(line) ? undefined : (/^\s*(\w+)\s*\(/.exec(line)?.[1] ?? block);
    if (block === "require" || line.startsWith("require ")) required.add(index);
    if (line.includes("=>")) replaced.add(/^\s*(?:replace\s+)?"?([^\s"=]+)/.exec(line)?.[1]);
  }
  return changedLines(before, after).map(([old, current, index]) => {
    if (!required.has(index)) throw new NotRoutine(`line ${index + 1} is not a requirement`);
    const step = lineStep(GO, old, current);
    // A replacement may hold for one version only, so a step could change where the code comes from.
    if (replaced.has(step.name)) throw new NotRoutine(`${step.name} is replaced by another module`);
    return step;
  });
}

function changedLines(before: string, after: string): [before: string, after: string, index: number][] {
  const [old, current] = [before.trimEnd().split("\n"), after.trimEnd().split("\n")];
  if (old.length !== current.length) throw new NotRoutine("lines are added or removed");
  return old.flatMap((line, index) => (line === current[index] ? [] : [[line, current[index] ?? "", index]]));
}

function lineStep(pattern: RegExp, before: string, after: string): Step {
  const [old, current] = [pattern.exec(before)?.groups, pattern.exec(after)?.groups];
  if (
    !old?.name ||
    !old.wanted ||
    !current?.wanted ||
    old.lead !== current.lead ||
    old.rest !== current.rest
  ) {
    throw new NotRoutine(`"${after.trim()}" is not just a higher release of what was there`);
  }
  return requirementStep(old.name, old.wanted, current.wanted);
}
