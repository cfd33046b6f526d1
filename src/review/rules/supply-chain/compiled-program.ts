import type { Change } from "../../../domain/change.ts";
import type { FileChange } from "../../../domain/diff.ts";
import { extensionOf, isMedia } from "../../../domain/file-kinds.ts";
import type { Rule } from "../rule.ts";
import { eachFile } from "../sides.ts";
import { programKind } from "./signatures.ts";

const PROGRAM_NAME =
  /\.(exe|dll|sys|scr|msi|so(\.\d+){0,4}|dylib|node|ko|o|a|lib|rlib|elf|class|jar|war|ear|aar|apk|dex|py[cod]|whl|egg|wasm|beam|luac|jsc|phar|deb|rpm|appimage)$/i;

export const compiledProgram: Rule = ({ change, files }) =>
  eachFile(files.filter(isOpaque), async (file) => {
    const kind = await kindOf(file, change);
    if (!kind || (await isOnlyMoved(file, change))) return [];
    const message = `This is ${kind}, which nobody can review. Build it from source or fetch it from a registry, or ask a maintainer to approve it.`;
    return [{ line: 1, message }];
  });

function isOpaque(file: FileChange): boolean {
  if (file.status === "deleted") return false;
  if (file.kind === "binary" || file.withheld !== undefined) return true;
  // A diff does not say whether a file that moved unchanged is binary.
  return file.kind === "text" && file.hunks.length === 0 && hasNewExtension(file);
}

const hasNewExtension = ({ path, oldPath }: FileChange) => extensionOf(oldPath ?? path) !== extensionOf(path);

async function kindOf(file: FileChange, change: Change): Promise<string | undefined> {
  const bytes = file.bytes ?? (await change.readAfter(file.path));
  const kind = bytes && programKind(bytes);
  if (kind) return kind;
  if (PROGRAM_NAME.test(file.path)) return "a compiled program or library, by its name";
  const isExecutable = file.kind === "binary" && file.newMode === "100755" && !isMedia(file.path);
  return isExecutable && !bytes ? "a binary file that is marked executable" : undefined;
}

async function isOnlyMoved(file: FileChange, change: Change): Promise<boolean> {
  if (file.status !== "renamed" || !file.oldPath || hasNewExtension(file)) return false;
  const [before, after] = [await change.readBefore(file.oldPath), await change.readAfter(file.path)];
  return before !== undefined && after !== undefined && Buffer.compare(before, after) === 0;
}
