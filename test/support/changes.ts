import { structuredPatch } from "diff";
import type { Change } from "../../src/domain/change.ts";
import type { DiffLine, FileChange } from "../../src/domain/diff.ts";

type Content = string | Uint8Array;
/** Content alone is an added file. A pair is before and after, with null for absent. */
type Edit = Content | [Content | null, Content | null];

export const NO_GUIDANCE = { scope: undefined, instructions: [], pullTemplate: undefined };

/** One grey pixel. */
export const A_PNG = Buffer.from(
  "89504e470d0a1a0a0000000d49484452000000010000000108000000003a7e9b550000000a49444154789c636800000082008177cd72b60000000049454e44ae426082",
  "hex",
);

/** A change whose whole files can be read, as in a working tree or a pull request. */
export function aChange(edits: Record<string, Edit>, overrides: Partial<Change> = {}): Change {
  const sides = new Map(
    Object.entries(edits).map(([path, edit]) => [path, Array.isArray(edit) ? edit : [null, edit]]),
  );
  const reader = (side: 0 | 1) => async (path: string) => {
    const content = sides.get(path)?.[side];
    return content == null ? undefined : Buffer.from(content);
  };
  return {
    title: "Adjust the widget",
    description: undefined,
    target: undefined,
    diff: { files: [...sides].map(([path, [before, after]]) => fileChange(path, before, after)) },
    readBefore: reader(0),
    readAfter: reader(1),
    ...overrides,
  };
}

/** The same change as a patch file gives it: hunks, and no whole files. */
export function aPatch(edits: Record<string, Edit>, overrides: Partial<Change> = {}): Change {
  const nothing = async () => undefined;
  return aChange(edits, { readBefore: nothing, readAfter: nothing, ...overrides });
}

function fileChange(path: string, before: Content | null, after: Content | null): FileChange {
  const status = before === null ? "added" : after === null ? "deleted" : "modified";
  if (before instanceof Uint8Array || after instanceof Uint8Array) {
    return { path, status, kind: "binary", hunks: [] };
  }
  const patch = structuredPatch(path, path, before ?? "", after ?? "", "", "", { context: 3 });
  const hunks = patch.hunks.map(({ oldStart, newStart, lines }) => {
    let [oldLine, newLine] = [oldStart, newStart];
    const numbered = lines.flatMap((line): DiffLine[] => {
      const text = line.slice(1).replace(/\r$/, "");
      if (line[0] === "+") return [{ kind: "added", text, newLine: newLine++ }];
      if (line[0] === "-") return [{ kind: "removed", text, oldLine: oldLine++ }];
      return line[0] === " " ? [{ kind: "context", text, oldLine: oldLine++, newLine: newLine++ }] : [];
    });
    return { oldStart, newStart, heading: "", lines: numbered };
  });
  return { path, status, kind: "text", hunks };
}
