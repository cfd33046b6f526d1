import { type Diff, pathsOf } from "./diff.ts";
import { baseName, extensionOf, isProse, isTest } from "./file-kinds.ts";

/** Text that is only read. MDX imports code, a test may load a sample, and `bin/history` is a program. */
export function isPlainProse(path: string): boolean {
  const [name, extension] = [baseName(path), extensionOf(path)];
  return (
    isProse(path) && !isTest(path) && extension !== "mdx" && (extension !== "" || name === name.toUpperCase())
  );
}

export function isOnlyProse({ files, truncated }: Diff): boolean {
  return !truncated && files.every((file) => file.kind === "text" && pathsOf(file).every(isPlainProse));
}
