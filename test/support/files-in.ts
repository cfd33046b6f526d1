import { lstat, readdir, readFile, readlink } from "node:fs/promises";
import { join } from "node:path";

type Found = string | { link: string } | { executable: string };

/** Every file and link below a folder, by path. No link is followed. */
export async function filesIn(root: string, below = ""): Promise<Record<string, Found>> {
  const found: Record<string, Found> = {};
  for (const name of await readdir(join(root, below))) {
    const [path, place] = [below + name, join(root, below, name)];
    const kind = await lstat(place);
    if (kind.isDirectory()) Object.assign(found, await filesIn(root, `${path}/`));
    else if (kind.isSymbolicLink()) found[path] = { link: await readlink(place) };
    else {
      const text = await readFile(place, "utf8");
      found[path] = kind.mode & 0o100 ? { executable: text } : text;
    }
  }
  return found;
}
