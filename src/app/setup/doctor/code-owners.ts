import type { Forge, Tree } from "../../../adapters/forge/port.ts";
import { RepositoryFiles } from "../../../policy/load.ts";
import {
  CODE_OWNERS_PATHS,
  codeOwnersPlaces,
  dialectOf,
  lineFault,
} from "../../../pulls/gate/code-owners.ts";
import type { Notes } from "./checklist.ts";

type Kind = Forge["dialect"];

const FORGE_NAMES = { github: "GitHub", gitea: "Gitea", gitlab: "GitLab" };
const SYNTAX = {
  github: "Write a pattern as in .gitignore, without `!`, and then owners such as @name, parted by spaces.",
  gitea: "Write a regular expression of the whole path, such as `docs/.*`, and then its owners.",
  gitlab:
    "Write a `[Section]`, or a glob and then owners such as @name. A folder's name has to end in a slash.",
};
/** Where one forge or another looks. Deeper ones belong to vendored projects or to tests. */
const LIKELY_PLACE = /^((\.[^/]+|docs?)\/)?CODEOWNERS(\.(txt|md))?$/i;
const LINES_NAMED = 10;
/** Each line is tried on every path. */
const MOST_TRIES = 20_000_000;

/** Names the CODEOWNERS files that the forge ignores, and the lines that do not do what they say. */
export async function checkCodeOwners(notes: Notes, kind: Kind, tree: Tree, paths: string[]): Promise<void> {
  const found = paths.filter((path) => LIKELY_PLACE.test(path));
  if (found.length === 0) return;
  const places = CODE_OWNERS_PATHS[kind];
  const forgesOwn = places.find((place) => found.includes(place));
  const obeyed = await new RepositoryFiles(tree).first(codeOwnersPlaces(kind));
  for (const path of found.filter((one) => one !== forgesOwn)) {
    const why = forgesOwn ? `it reads ${forgesOwn}` : `it looks only at ${places.join(", ")}`;
    const gate = path === obeyed?.path ? "Reeve's gate reads it all the same" : "So does Reeve's gate";
    const syntax = dialectOf(path, kind) === kind ? "" : ` ${SYNTAX[kind]}`;
    const message = `${FORGE_NAMES[kind]} ignores ${path}, since ${why}. ${gate}.`;
    notes.warning(message, `Move its rules to ${forgesOwn ?? places[0]}.${syntax}`);
  }
  if (obeyed) checkLines(notes, obeyed, dialectOf(obeyed.path, kind), paths);
}

function checkLines(notes: Notes, file: { path: string; text: string }, dialect: Kind, paths: string[]) {
  const lines = file.text.split("\n");
  const tried = lines.slice(0, Math.floor(MOST_TRIES / paths.length));
  const faults = tried.map((line) => lineFault(line, dialect, paths));
  const warn = (fault: (typeof faults)[number], problem: string, cure: string) => {
    const numbers = faults.flatMap((one, index) => (one === fault ? [index + 1] : []));
    if (numbers.length === 0) return;
    const rest = numbers.length > LINES_NAMED ? ` and ${numbers.length - LINES_NAMED} more` : "";
    const place = `${file.path}, line${numbers.length > 1 ? "s" : ""} ${numbers.slice(0, LINES_NAMED).join(", ")}${rest}`;
    notes.warning(`${place}: ${problem}.`, cure);
  };
  warn("misread", `${FORGE_NAMES[dialect]} skips or misreads the rule`, SYNTAX[dialect]);
  warn("unmatched", "the pattern matches no file", "Correct it, or remove it.");
  if (tried.length < lines.length) {
    const message = `Only the first ${tried.length} lines of ${file.path} were checked.`;
    notes.warning(message, "The gate reads them all.");
  }
}
