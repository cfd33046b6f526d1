import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const BINARY = fileURLToPath(new URL("../dist/reeve.js", import.meta.url));

const scratch = mkdtempSync(join(tmpdir(), "reeve-bench-"));
process.on("exit", () => rmSync(scratch, { recursive: true }));

export const aFolder = () => mkdtempSync(join(scratch, "run-"));

export function aFile(content: string): string {
  const file = join(aFolder(), "input");
  writeFileSync(file, content);
  return file;
}
