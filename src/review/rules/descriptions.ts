import type { RuleId } from "../../policy/rule-settings.ts";

type Description = { flags: string; spares: string; limits?: string };

/** docs/rules.md is made from these. */
export const RULE_DESCRIPTIONS: Record<RuleId, Description> = {
  secret: {
    flags:
      "Known token formats, private keys, passwords in URLs, random values given to names such as `apiKey`: in code, config files, XML, Dockerfiles, flags, SQL and name–value pairs.",
    spares:
      "Placeholders, documented example keys, digests, checksums, ciphertext such as SealedSecrets, SOPS and Ansible Vault.",
    limits: "Nothing is checked with the issuer. A password of plain words can pass.",
  },
  "install-script": {
    flags:
      "New or changed npm and Composer install hooks; `prepare` and its kin if they download or evaluate; install commands and network calls in `setup.py`; imports in `.pth` files.",
    spares: '`"prepare": "husky"`, other scripts.',
    limits: "An edit to a file that an existing hook runs is not flagged, nor is `build.rs`.",
  },
  "dependency-source": {
    flags:
      "Git and URL dependencies, and other registries, for npm, Composer, Python, Cargo and Bundler; `replace` with another module in `go.mod`.",
    spares: "Versions, workspaces, local paths, home page links.",
    limits: "Maven, Gradle and NuGet are not read. Packages on the public registry are not judged.",
  },
  "lockfile-host": {
    flags: "An entry from another host than it, or its neighbours, had.",
    spares: "Version bumps, a private registry already in use.",
    limits: "Reads npm, Yarn, pnpm, Composer, Cargo, uv, Poetry and Bundler. Hashes are not verified.",
  },
  "compiled-program": {
    flags: "Executables, libraries and bytecode, by content or name.",
    spares: "Images, fonts, a program that only moves.",
    limits:
      "Archives are not opened. In a saved diff it goes by name and mode, unless that was made with `git diff --binary`.",
  },
  "encoded-blob": {
    flags: "150 bytes or more of base64 or hex, 48 of escapes, or less if it is decoded and run.",
    spares: "Image and font data URLs, digests, certificates, encrypted secrets, source maps, lock files.",
    limits: "An encoded test fixture is flagged too: scope the rule.",
  },
  "workflow-injection": {
    flags:
      "Titles, bodies, branch names and commit messages expanded in `run:` or a `script:` input, also in `action.yml`.",
    spares: "The same text read from a shell variable, or only compared.",
    limits: "Text is not followed through step outputs.",
  },
  "workflow-checkout": {
    flags: "A pull request's head checked out under `pull_request_target` or `workflow_run`.",
    spares: "The same under `pull_request`; a fetch alone.",
    limits:
      "Called workflows are not followed. In a saved diff, the trigger and the checkout must both be in view: use `git diff -U1000`.",
  },
  "workflow-permissions": {
    flags: "A scope that gains `write`; a removed `permissions` block.",
    spares: "Narrowing, read access.",
    limits: "Any `write` in a new workflow counts.",
  },
  "invisible-text": {
    flags: "Bidirectional controls, tag characters, invisible characters in words and paths.",
    spares: "Emoji, right-to-left prose, translations, a byte order mark.",
    limits: "Look-alike letters are not flagged.",
  },
  "reviewer-injection": {
    flags: "Orders to an AI reviewer, in added lines, the title or the description.",
    spares: "A product's own prompts, notes to human reviewers, attacks quoted as examples.",
    limits: "It matches English phrases, so a rewording can pass.",
  },
  "steward-files": {
    flags:
      "Any change to Reeve's policy, the scope file, or agents' instructions and settings, such as `AGENTS.md`, `.cursor/` and `.mcp.json`, in any letter case.",
    spares: "Ordinary pages such as `docs/agents.md` and `api/Agent.md`.",
  },
  "missing-tests": {
    flags:
      "Source changes and no test does. As advice, it is dropped once a complete review finds that no test is needed.",
    spares: "Comments, docs, examples, vendored code.",
  },
  "weakened-tests": {
    flags: "Fewer tests than before; a new skip or focus marker.",
    spares: "Renamed and moved tests.",
  },
  "empty-template": {
    flags: "A description that is empty, or the unfilled template.",
    spares: "Repositories with no template; bare diffs.",
  },
};
