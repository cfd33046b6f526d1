import { baseName } from "../../../../domain/file-kinds.ts";
import { registryOf } from "../../../dependencies/javascript-locks.ts";
import { isFileOf } from "../../../dependencies/other-locks.ts";

export type Release = { name: string; version: string };

/**
 * How to take one kind of lock file apart, line by line. Lines come without their indentation, unless said.
 * The parsers in review/dependencies need a whole, valid file and keep no lines, so they cannot read a diff.
 */
export type LockFormat = {
  /** Matches the first two lines of an entry, as they stand, and captures the package's name. */
  opening: RegExp;
  /** Captures the version, unless that is part of the name. */
  version?: RegExp;
  /** Matches a checksum, and nothing that could stand beside it. */
  checksum: RegExp;
  /** Whether the line, the entry's `index`th, fetches this very release from the public registry. */
  isOwnFile?(line: string, release: Release, index: number): boolean;
};

const SRI = String.raw`sha(?:1-[\w+/]{27}=|256-[\w+/]{43}=|512-[\w+/]{86}==)`;
const SHA256 = String.raw`[\da-f]{64}`;
const NPM_REGISTRIES = ["https://registry.npmjs.org", "https://registry.yarnpkg.com"];

/** Straight after the name and the version, an address cannot belong to another entry. */
function isOwnTarball(line: string, { name, version }: Release, index: number): boolean {
  const address = /^"?resolved"?:? "([^"\\]+)",?$/.exec(line)?.[1];
  const registry = address && registryOf(name, version, address);
  return index === 2 && /^\d[\w.+-]*$/.test(version) && NPM_REGISTRIES.includes(registry ?? "");
}

const CRATES_IO = 'source = "registry+https://github.com/rust-lang/crates.io-index"';
const PYPI = 'source = { registry = "https://pypi.org/simple" }';
const PYTHON_FILE = new RegExp(
  String.raw`^(?:sdist = )?\{ ?(?:file = "|url = "https://files\.pythonhosted\.org/packages/(?:[\da-f]+/){3})([\w.+!-]+)", ` +
    String.raw`hash = "sha256:${SHA256}"(?:, size = \d+)?(?:, upload[-_]time = "[\d.:TZ-]+")? ?\},?$`,
);

const JSON_LOCK: LockFormat = {
  opening:
    /^\s*"(?:[^"\n]*node_modules\/)?([^"\n]*)": \{\n\s*"(?:version|name|resolved|hashes|integrity|type)": /,
  version: /^"(?:version|resolved)": "([^"]*)",?$/,
  checksum: new RegExp(
    String.raw`^(?:"integrity": "(?:${SRI}|${SHA256})"|"contentHash": "[\w+/]{86}=="|"sha256:${SHA256}"),?$`,
  ),
  isOwnFile: isOwnTarball,
};

const TOML_LOCK: LockFormat = {
  opening: /^\[\[package\]\]\nname = "([^"\n]+)"$/,
  version: /^version = "([^"]+)"$/,
  checksum: new RegExp(`^checksum = "${SHA256}"$`),
  isOwnFile(line, { name, version }) {
    const file = PYTHON_FILE.exec(line)?.[1];
    return file ? isFileOf(name, version, file) : line === CRATES_IO || line === PYPI;
  },
};

const FORMATS = new Map<string, LockFormat>(
  Object.entries({
    "package-lock.json": JSON_LOCK,
    "npm-shrinkwrap.json": JSON_LOCK,
    "pipfile.lock": JSON_LOCK,
    "deno.lock": JSON_LOCK,
    "packages.lock.json": JSON_LOCK,
    "cargo.lock": TOML_LOCK,
    "poetry.lock": TOML_LOCK,
    "pdm.lock": TOML_LOCK,
    "uv.lock": TOML_LOCK,
    "yarn.lock": {
      // One entry can serve several ranges, but only those of one package.
      opening: /^"?(@?[^@\s"]+)@[^,\n]*(?:, "?\1@[^,\n]*)*:\n/,
      version: /^version:? "?([^"\s]+)"?$/,
      checksum: new RegExp(String.raw`^(?:integrity ${SRI}|checksum: (?:\w{1,4}/)?[\da-f]{128})$`),
      isOwnFile: isOwnTarball,
    },
    "pnpm-lock.yaml": {
      opening: /^ {2}(\S+):(?: \{\})?\n/,
      checksum: new RegExp(String.raw`^resolution: \{integrity: ${SRI}\}$`),
    },
    "bun.lock": {
      opening: /^ {4}"[^"\n]+": \["([^"\n]+)"/,
      checksum: new RegExp(String.raw`(?<=\}, )"${SRI}"(?=\],?$)`),
    },
    "go.sum": { opening: /^(\S+ v\S+) /, checksum: /(?<= )h1:[\w+/]{43}=$/ },
    "composer.lock": {
      opening: /^\s*"name": "([^"\n]+)",\n\s*"version": /,
      version: /^"version": "([^"]*)",$/,
      checksum: /^"shasum": "[\da-f]{40}"$/,
    },
  }),
);

/** Undefined for a lock file whose diff is short enough as it is. */
export const lockFormatOf = (path: string) => FORMATS.get(baseName(path).toLowerCase());
