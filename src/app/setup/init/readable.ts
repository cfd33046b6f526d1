import type { Tree } from "../../../adapters/forge/port.ts";
import { refuserFor, UsageError } from "../../../domain/errors.ts";
import { decodeText } from "../../../text/decode.ts";
import { screenYaml } from "../../../text/yaml.ts";
import { parseYaml } from "../workflows.ts";
import type { WorkingTree } from "../working-tree.ts";

const MAX_BYTES = 2 ** 20;

/** Another tool's YAML or JSON file. One that cannot be read does not stop the set-up: `fault` tells the user. */
export function readOthers(bytes: Uint8Array, path: string): { text: string } | { fault: string } {
  const refuse = refuserFor(path, "");
  try {
    if (bytes.length > MAX_BYTES) refuse("it is over 1 MiB");
    const text = decodeText(bytes).replace(/\r\n?/g, "\n");
    screenYaml(text, refuse);
    return parseYaml(text) === undefined ? refuse("its syntax is not valid") : { text };
  } catch (error) {
    if (error instanceof UsageError)
      return { fault: `${error.place}: ${error.problem}, so it was not read.` };
    throw error;
  }
}

/** The tree, without the files that cannot be read. */
export function readableIn(tree: WorkingTree, warn?: (fault: string) => void): Pick<Tree, "list" | "read"> {
  return {
    list: (folder) => tree.list(folder),
    async read(path) {
      const bytes = await tree.read(path);
      const read = bytes && readOthers(bytes, path);
      if (!read || "text" in read) return bytes;
      warn?.(read.fault);
      return undefined;
    },
  };
}
