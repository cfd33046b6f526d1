import type { FileChange } from "../../../domain/diff.ts";
import { kindOfMode } from "../sources/tree-entry.ts";
import { readBinaryPatch } from "./binary-patch.ts";
import type { Cursor } from "./cursor.ts";
import { atFileMarkers, MAKE_AGAIN, readHunks } from "./hunks.ts";
import { type Names, NO_FILE, readMarker, splitNames, unquote } from "./names.ts";
import type { Entry } from "./paths.ts";

export const GIT_HEADER = "diff --git ";

const HEADER_FIELD =
  /^((?:old|new|new file|deleted file) mode|(?:rename|copy) (?:from|to)|(?:dis)?similarity index|index) (.+)$/s;
/** A name may end in a space, but these never do, unless the diff was copied from a terminal. */
const PADDED_FIELD = /^(?:index|old|new|deleted|(?:dis)?similarity) .*[ \t]$/;
const INDEX = /^([\da-f]+)\.\.([\da-f]+)(?: (\d+))?/;
/** No blob at all, and the empty blob under SHA-1 and SHA-256. */
const NO_CONTENT = /^(0+$|e69de29|473a0f4)/;

type Fields = Map<string, string>;

/** Reads one file, from its `diff --git` line on. */
export function readGitFile(cursor: Cursor, inMail: boolean): Entry {
  const isPadded = PADDED_FIELD.test(cursor.peek(1) ?? "");
  const unpadded = (text: string) => (isPadded ? text.trimEnd() : text);
  const names = splitNames(unpadded(cursor.take().slice(GIT_HEADER.length)), " ");
  const fields = readFields(cursor, unpadded);
  const markers = atFileMarkers(cursor)
    ? { before: readMarker(cursor.take()).name, after: readMarker(cursor.take()).name }
    : undefined;
  const file = { ...identityOf(names, markers, fields), ...versionsOf(fields) };
  const kind = kindOfMode(file.newMode ?? file.oldMode);

  if (cursor.startsWith("Binary files ")) {
    cursor.skip();
    return { ...file, kind: kind === "text" ? "binary" : kind, hunks: [] };
  }
  if (cursor.peek() === "GIT binary patch") {
    cursor.skip();
    const bytes = readBinaryPatch(cursor);
    return { ...file, kind: "binary", hunks: [], ...(bytes && file.status !== "deleted" && { bytes }) };
  }
  const hunks = readHunks(cursor, inMail);
  if (hunks.length > 0) return { ...file, kind, hunks };
  if (markers) throw cursor.fault("a hunk should follow the file's header here", MAKE_AGAIN);
  return { ...file, kind, hunks, ...(needsLines(fields) && { withheld: "the diff leaves out its lines" }) };
}

function readFields(cursor: Cursor, unpadded: (text: string) => string): Fields {
  const fields: Fields = new Map();
  for (;;) {
    const [, name, value] = HEADER_FIELD.exec(cursor.peek() ?? "") ?? [];
    if (!name || !value) return fields;
    fields.set(name, unpadded(value));
    cursor.skip();
  }
}

/** Where the `---` and `+++` lines disagree with the first line, `git apply` follows them. */
function identityOf(
  names: Names,
  markers: Names | undefined,
  fields: Fields,
): Pick<Entry, "path" | "oldPath" | "status" | "compared"> {
  for (const [verb, status] of [
    ["rename", "renamed"],
    ["copy", "copied"],
  ] as const) {
    const [from, to] = [fields.get(`${verb} from`), fields.get(`${verb} to`)];
    if (from && to) return { path: unquote(to), oldPath: unquote(from), status };
  }
  const pathOn = (side: keyof Names) => {
    const prefix = names.before === names.after ? "" : names[side].slice(0, names[side].indexOf("/") + 1);
    const name = markers && markers[side] !== NO_FILE ? markers[side] : names[side];
    return prefix && name.startsWith(prefix) ? name.slice(prefix.length).replace(/^\/+/, "") : name;
  };
  if (fields.has("deleted file mode") || markers?.after === NO_FILE) {
    return { path: pathOn("before"), status: "deleted" };
  }
  const added = fields.has("new file mode") || markers?.before === NO_FILE;
  const path = pathOn("after");
  if (added) return { path, status: "added" };
  // The two differ in `git diff --no-index`. Markers that contradict the first line name no folders.
  const agrees = !markers || (markers.before === names.before && markers.after === names.after);
  return { path, status: "modified", compared: { before: agrees ? pathOn("before") : path, after: path } };
}

function versionsOf(fields: Fields): Pick<FileChange, "oldMode" | "newMode" | "oldBlob" | "newBlob"> {
  const [, oldBlob, newBlob, mode] = INDEX.exec(fields.get("index") ?? "") ?? [];
  const oldMode = fields.get("old mode") ?? fields.get("deleted file mode") ?? mode;
  const newMode = fields.get("new mode") ?? fields.get("new file mode") ?? mode;
  return {
    ...(oldMode && { oldMode: oldMode.trim() }),
    ...(newMode && { newMode: newMode.trim() }),
    ...(oldBlob && /[^0]/.test(oldBlob) && { oldBlob }),
    ...(newBlob && /[^0]/.test(newBlob) && { newBlob }),
  };
}

/** Only an empty file, an exact move and a change of mode are whole without a hunk. */
function needsLines(fields: Fields): boolean {
  const [, oldBlob, newBlob] = INDEX.exec(fields.get("index") ?? "") ?? [];
  if (oldBlob && newBlob)
    return oldBlob !== newBlob && !(NO_CONTENT.test(oldBlob) && NO_CONTENT.test(newBlob));
  return fields.size === 0 || (fields.get("similarity index") ?? "100%") !== "100%";
}
