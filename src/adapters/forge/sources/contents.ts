import { isCode, isMedia } from "../../../domain/file-kinds.ts";
import type { Contents, Omission } from "../../../domain/sources.ts";

/** Sorts files into those that can be searched and those that a search has to own up to. */
export function contentsOf(all: Iterable<readonly [path: string, content: Uint8Array | Omission]>): Contents {
  const contents = { files: new Map<string, Uint8Array>(), leftOut: new Map<string, Omission>() };
  for (const [path, content] of all) {
    if (typeof content !== "string") contents.files.set(path, content);
    else if (content === "binary" ? isCode(path) : !isMedia(path)) contents.leftOut.set(path, content);
  }
  return contents;
}
