import { isProse } from "../../domain/file-kinds.ts";

/** `asSource` is the forge's query for showing a document unrendered, without which it has no lines. */
export function fileLink(root: string, path: string, line: number | undefined, asSource: string): string {
  const address = `${root}/${path.split("/").map(escaped).join("/")}`;
  if (line === undefined) return address;
  return `${address}${isProse(path) ? `?${asSource}` : ""}#L${line}`;
}

function escaped(name: string): string {
  // The round trip replaces half a surrogate pair, which cannot be encoded.
  return encodeURIComponent(Buffer.from(name).toString()).replace(
    /[!'()*]/g,
    (mark) => `%${mark.charCodeAt(0).toString(16).toUpperCase()}`,
  );
}
