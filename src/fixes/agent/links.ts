import { readdir } from "node:fs/promises";
import { join } from "node:path";
import type { Unpack } from "../../adapters/sandbox/port.ts";
import { inScratchFolder } from "../../domain/scratch-folder.ts";

/** A commit's symlinks and submodules, which its `Sources` leave out. A submodule unpacks as an empty folder. */
export function linksIn(unpack: Unpack): Promise<string[]> {
  return inScratchFolder("links", async (root) => {
    await unpack(root);
    const links: string[] = [];
    const folders = [""];
    for (const folder of folders) {
      const entries = await readdir(join(root, folder), { withFileTypes: true });
      if (folder !== "" && entries.length === 0) links.push(folder.slice(0, -1));
      for (const entry of entries) {
        if (entry.isDirectory()) folders.push(`${folder}${entry.name}/`);
        else if (!entry.isFile()) links.push(folder + entry.name);
      }
    }
    return links;
  });
}
