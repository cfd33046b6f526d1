import { z } from "zod";
import type { Sources } from "../../domain/sources.ts";
import type { Mask } from "../../text/secrets.ts";
import type { Toolbox } from "./port.ts";
import { readingTools } from "./repository-tools.ts";
import { replaced, rewritten } from "./text-edits.ts";
import { BadCall, tool, toolbox } from "./toolbox.ts";

/** Edits laid over a commit. No method touches a disk. */
export interface Checkout {
  /** The files with the edits. */
  readonly sources: Sources;
  /** A file's text in the commit and now, or why it may not be edited, in words that quote nothing. */
  open(path: string): Promise<{ original: string | null; text: string | null } | { refusal: string }>;
  /** Null deletes. Gives the reason if the path or the text is refused. */
  save(path: string, text: string | null): Promise<string | undefined>;
}

/** Gives what the model is told of the run: masked, bounded and fenced already. */
type RunTests = (input: { withoutFix: boolean }) => Promise<string>;

const path = z.string().describe("From the repository's root, as in src/index.ts.");

const WRITE = {
  name: "write_file",
  description: "Creates a text file, or replaces all of one. For a part of a file, use replace_text.",
  input: z.object({ path, text: z.string().describe("The whole file, without line numbers.") }),
};
const REPLACE = {
  name: "replace_text",
  description: "Replaces a piece of a file. The piece must stand in it exactly once.",
  input: z.object({
    path,
    oldText: z.string().min(1).describe("As it is in the file, without line numbers."),
    newText: z.string().describe("What takes its place. May be empty."),
  }),
};
const DELETE = { name: "delete_file", description: "Deletes a text file.", input: z.object({ path }) };
const RESTORE = {
  name: "restore_file",
  description: "Takes back every change that the patch makes to one file.",
  input: z.object({ path }),
};
const TEST = {
  name: "run_tests",
  description: "Runs the project's tests on the patch, with no network. It can be used only a few times.",
  input: z.object({
    withoutFix: z.boolean().optional().describe("Run the patch's tests on the old code instead."),
  }),
};

/** The reading tools over a checkout, and those that change it. `runTests` is there only with a sandbox. */
export function editTools(checkout: Checkout, mask: Mask, runTests: RunTests | undefined): Toolbox {
  type File = { original: string | null; text: string | null };

  async function change(given: string, edit: (file: File) => Promise<string | null> | string | null) {
    const path = given.replace(/^\.\//, "");
    const file = await checkout.open(path);
    const refusal = "refusal" in file ? file.refusal : await checkout.save(path, await edit(file));
    if (refusal) throw new BadCall(refusal);
    return "Done.";
  }

  const { sources } = checkout;
  return toolbox({ sources, mask, canEdit: true }, [
    ...readingTools({ sources, mask }),
    tool(WRITE, ({ path, text }) =>
      change(path, ({ original }) => rewritten(original ?? undefined, text, mask)),
    ),
    tool(REPLACE, ({ path, oldText, newText }) =>
      change(path, ({ text }) => replaced(text ?? noSuchFile(), oldText, newText, mask)),
    ),
    tool(DELETE, ({ path }) => change(path, ({ text }) => (text === null ? noSuchFile() : null))),
    tool(RESTORE, ({ path }) => change(path, ({ original }) => original)),
    ...(runTests ? [tool(TEST, ({ withoutFix = false }) => runTests({ withoutFix }))] : []),
  ]);
}

function noSuchFile(): never {
  throw new BadCall("there is no such file");
}
