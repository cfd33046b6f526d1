import { extensionOf, isCode, isMedia } from "../../../domain/file-kinds.ts";
import type { Contents, Omission } from "../../../domain/sources.ts";

/** Scripts and settings call things too. A shell runs a file with a zero byte, and Windows saves some as UTF-16. */
const SCRIPT_OR_SETTINGS = /^(sh|bash|zsh|ps1|psm1|bat|cmd|pl|sql|html?|xml|json|ya?ml|toml|ini|tf|gradle)$/;

const isMeantAsText = (path: string) => isCode(path) || SCRIPT_OR_SETTINGS.test(extensionOf(path));

/** Sorts files into those that can be searched and those that a search has to own up to. */
export function contentsOf(all: Iterable<readonly [path: string, content: Uint8Array | Omission]>): Contents {
  const contents = { files: new Map<string, Uint8Array>(), leftOut: new Map<string, Omission>() };
  for (const [path, content] of all) {
    if (typeof content !== "string") contents.files.set(path, content);
    else if (content === "binary" ? isMeantAsText(path) : !isMedia(path)) contents.leftOut.set(path, content);
  }
  return contents;
}
