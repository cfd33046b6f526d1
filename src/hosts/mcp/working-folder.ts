import { realpath, stat } from "node:fs/promises";
import { isAbsolute, relative, resolve, sep } from "node:path";
import { UsageError } from "../../domain/errors.ts";

/** The real path of a regular file below `folder`. The refusal is the same whether or not a file is outside. */
export async function fileInside(folder: string, path: string): Promise<string> {
  const real = await realpath(resolve(folder, path)).catch(() => undefined);
  if (real !== undefined) {
    const below = relative(await realpath(folder), real);
    const isInside = !isAbsolute(below) && below.split(sep)[0] !== "..";
    if (isInside && (await stat(real)).isFile()) return real;
  }
  throw new UsageError({
    place: path,
    problem: "not a file in the working folder",
    cure: "Name one below the folder that `reeve mcp` was started in.",
  });
}
