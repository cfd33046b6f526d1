import type { Label } from "../adapters/forge/port.ts";
import type { Category } from "../domain/change.ts";
import { changedLineCount, type Diff, pathsOf } from "../domain/diff.ts";
import { isLockfile } from "../domain/file-kinds.ts";
import type { Policy } from "../policy/schema.ts";
import { wideMatcher } from "../text/globs.ts";

const CATEGORY_LABELS: Record<Category, Omit<Label, "name">> = {
  bugfix: { color: "d73a4a", description: "Fixes a fault" },
  feature: { color: "0e8a16", description: "Adds an ability" },
  aesthetic: { color: "d4c5f9", description: "Changes how things look" },
  security: { color: "b60205", description: "Concerns security" },
  docs: { color: "0075ca", description: "Changes only documentation" },
  dependency: { color: "5319e7", description: "Updates dependencies" },
  other: { color: "cfd3d7", description: "Upkeep, or of no clear kind" },
};

const SIZES = [
  { name: "size:XS", below: 10, color: "c2e0c6" },
  { name: "size:S", below: 50, color: "bfe5bf" },
  { name: "size:M", below: 250, color: "fef2c0" },
  { name: "size:L", below: 1000, color: "f9d0c4" },
];
const LARGEST: Label = { name: "size:XL", color: "e99695", description: "1000 changed lines or more" };
const PATH_COLOR = "c5def5";

/** The labels that a change earns by its category, its size and its paths. */
export function labelsFor(category: Category, diff: Diff, settings: Policy["labels"]): Label[] {
  return [
    ...(settings.category ? [{ name: `category:${category}`, ...CATEGORY_LABELS[category] }] : []),
    ...(settings.size ? [sizeLabel(diff)] : []),
    ...pathLabels(diff, settings.paths),
  ];
}

function sizeLabel({ files, truncated }: Diff): Label {
  const counted = files.filter(({ path }) => !isLockfile(path));
  // A forge leaves lines or files out when there are too many to send.
  if (truncated || counted.some(({ withheld }) => withheld)) return LARGEST;
  const lines = changedLineCount(counted);
  const size = SIZES.find(({ below }) => lines < below);
  if (!size) return LARGEST;
  return { name: size.name, color: size.color, description: `Fewer than ${size.below} changed lines` };
}

function pathLabels({ files }: Diff, globsByName: Policy["labels"]["paths"]): Label[] {
  const paths = files.flatMap(pathsOf);
  return Object.entries(globsByName)
    .filter(([, globs]) => paths.some(wideMatcher(globs)))
    .map(([name]) => ({ name, color: PATH_COLOR, description: "Given by the paths that changed" }));
}
