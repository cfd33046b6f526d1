import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { binary, buildIfStale, root } from "./setup.mjs";

buildIfStale();

if (process.argv.length > 2) {
  // npm moves to the package's folder, but the user's paths are relative to where they stood.
  process.chdir(process.env.INIT_CWD ?? ".");
} else {
  console.error("Reviewing examples/retry-uploads.patch. Run any command with: npm start -- --help\n");
  const example = (name) => join(root, "examples", name);
  // The example must cost nothing, whichever keys happen to be set.
  process.argv.push(
    "review",
    "--diff",
    example("retry-uploads.patch"),
    "--config",
    example("reeve.yml"),
    "--rules-only",
  );
}
await import(pathToFileURL(binary).href);
