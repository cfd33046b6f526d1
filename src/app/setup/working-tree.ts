import { lstat, mkdir, readdir, readFile, rm, writeFile } from "node:fs/promises";
import { dirname, join, posix } from "node:path";
import { openCheckout } from "../../adapters/forge/git/repository.ts";
import { messageOf, UsageError } from "../../domain/errors.ts";
import { decodeText } from "../../text/decode.ts";

/** The files on disk, committed or not. Paths are relative to the root, with forward slashes. */
export class WorkingTree {
  readonly root: string;

  constructor(root: string) {
    this.root = root;
  }

  /** The checkout that a folder is in, or else the folder itself. */
  static async around(cwd: string) {
    const checkout = await openCheckout(cwd).catch(() => undefined);
    return { tree: new WorkingTree(checkout?.root ?? cwd), checkout };
  }

  async list(folder: string): Promise<string[]> {
    return (await readdir(join(this.root, folder)).catch(() => [])).sort();
  }

  read(path: string): Promise<Uint8Array | undefined> {
    return readFile(join(this.root, path)).catch(() => undefined);
  }

  async text(path: string): Promise<string | undefined> {
    const bytes = await this.read(path);
    return bytes && decodeText(bytes).replace(/\r\n?/g, "\n");
  }

  /** Those of the paths that exist, as they are spelt on disk: a file's name may be in any letter case. */
  async find(paths: string[]): Promise<string[]> {
    const found: string[] = [];
    for (const path of paths) {
      const { dir, base } = posix.parse(path);
      const names = await this.list(dir);
      const name = names.includes(base)
        ? base
        : names.find((one) => one.toLowerCase() === base.toLowerCase());
      if (name) found.push(posix.join(dir, name));
    }
    return found;
  }

  /** The first part of a path that is a symbolic link. A forge does not follow one, and it may lead anywhere. */
  async linkIn(path: string): Promise<string | undefined> {
    let walked = "";
    for (const part of path.split("/")) {
      walked = posix.join(walked, part);
      const entry = await lstat(join(this.root, walked)).catch(() => undefined);
      if (entry?.isSymbolicLink()) return walked;
    }
    return undefined;
  }

  /** Replaces a link, and never writes through one. */
  async write(path: string, text: string): Promise<void> {
    const link = await this.linkIn(posix.dirname(path));
    if (link) throw new UsageError({ place: link, problem: "it is a link", cure: "Make it a real folder." });
    const file = join(this.root, path);
    try {
      await mkdir(dirname(file), { recursive: true });
      await rm(file, { force: true });
      await writeFile(file, text, { flag: "wx" });
    } catch (error) {
      const problem = `it cannot be written (${messageOf(error)})`;
      throw new UsageError({ place: path, problem, cure: "See to that, and run `reeve init` again." });
    }
  }
}
