import type { Difference } from "../sources/folders.ts";
import type { TreeEntry } from "../sources/tree-entry.ts";

const SUBMODULE = "160000";
const kindOf = ({ mode }: TreeEntry) => mode.slice(0, 2);

/**
 * A patch that takes each path from `after` back to `before`. It names whole blobs by id and holds no content:
 * git takes them from the repository. So it is exact for any file, of any size, and out of reach of the
 * `--whitespace=fix` with which Gitea applies patches. Where a file has changed since, git merges three ways.
 */
export function undoPatch(differences: [string, Difference][]): string {
  const parts = differences.flatMap(([path, { before, after }]) =>
    before && after && kindOf(before) !== kindOf(after)
      ? [filePatch(path, after, undefined), filePatch(path, undefined, before)]
      : [filePatch(path, after, before)],
  );
  return parts.join("");
}

function filePatch(path: string, from: TreeEntry | undefined, to: TreeEntry | undefined): string {
  const [a, b] = [quoted(`a/${path}`), quoted(`b/${path}`)];
  const [old, now] = [from ? a : "/dev/null", to ? b : "/dev/null"];
  const none = "0".repeat((from ?? to)?.sha.length ?? 0);
  const lines = [`diff --git ${a} ${b}`];
  if (!from) lines.push(`new file mode ${to?.mode}`);
  else if (!to) lines.push(`deleted file mode ${from.mode}`);
  else if (from.mode !== to.mode) lines.push(`old mode ${from.mode}`, `new mode ${to.mode}`);
  if (from?.sha !== to?.sha) {
    lines.push(
      `index ${from?.sha ?? none}..${to?.sha ?? none}${from?.mode === to?.mode ? ` ${to?.mode}` : ""}`,
    );
    if ((from ?? to)?.mode === SUBMODULE) {
      lines.push(`--- ${old}`, `+++ ${now}`, `@@ -${from ? 1 : "0,0"} +${to ? 1 : "0,0"} @@`);
      if (from) lines.push(`-Subproject commit ${from.sha}`);
      if (to) lines.push(`+Subproject commit ${to.sha}`);
    } else lines.push(`Binary files ${old} and ${now} differ`);
  }
  return `${lines.join("\n")}\n`;
}

/** As git quotes a name, so that no character of it can end a line or start a header. */
function quoted(name: string): string {
  const bytes = Array.from(new TextEncoder().encode(name), (byte) => {
    const character = String.fromCharCode(byte);
    return /[\w./-]/.test(character) ? character : `\\${byte.toString(8).padStart(3, "0")}`;
  });
  return `"${bytes.join("")}"`;
}
