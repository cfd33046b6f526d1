import { readFileSync } from "node:fs";

/** Reads one JSON file of a package without loading the package, which for the OpenAPI one is 400 MB. */
export function readPublished(name: string, file: string) {
  return JSON.parse(readFileSync(new URL(`../../../node_modules/${name}/${file}`, import.meta.url), "utf8"));
}

export function once<T>(make: () => T): () => T {
  let made: T | undefined;
  return () => {
    made ??= make();
    return made;
  };
}
