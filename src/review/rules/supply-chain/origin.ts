const REGISTRY_ALIASES = new Map([
  ["registry.yarnpkg.com", "registry.npmjs.org"],
  ["registry.npmjs.com", "registry.npmjs.org"],
  ["files.pythonhosted.org", "pypi.org"],
  ["pypi.python.org", "pypi.org"],
  ["index.crates.io", "crates.io"],
  ["repo.packagist.org", "packagist.org"],
  ["api.github.com", "github.com"],
  ["codeload.github.com", "github.com"],
]);
const PUBLIC_REGISTRIES = ["registry.npmjs.org", "pypi.org", "crates.io", "rubygems.org", "packagist.org"];
const CRATES_INDEX = "https://github.com/rust-lang/crates.io-index";

export const CODE_HOSTS = ["github.com", "gitlab.com", "bitbucket.org", "codeberg.org"];

/**
 * Who serves an address: its host, with the account on a host where anyone can publish, and with the
 * scheme if that is unencrypted. Undefined for anything that is not remote.
 */
export function originOf(address: string): string | undefined {
  const plain = address
    .replace(/^(git|registry|sparse)\+/, "")
    .replace(/^(github|gitlab):/, "https://$1.com/")
    .replace(/^bitbucket:/, "https://bitbucket.org/")
    .replace(/^(?:ssh:\/\/)?git@([\w.-]+):(?!\d+\/)/, "ssh://$1/");
  if (plain === CRATES_INDEX) return "crates.io";
  const url = URL.canParse(plain) ? new URL(plain) : undefined;
  if (!url?.host || url.protocol === "file:") return undefined;
  const host = REGISTRY_ALIASES.get(url.host) ?? url.host;
  const account = CODE_HOSTS.includes(host)
    ? `/${url.pathname.replace(/^\/repos\//, "/").split("/")[1]}`
    : "";
  const scheme = /^(https|ssh):/.test(url.protocol) ? "" : `${url.protocol}//`;
  return `${scheme}${host}${account.toLowerCase()}`;
}

export function isPublicRegistry(origin: string | undefined): boolean {
  return origin !== undefined && PUBLIC_REGISTRIES.includes(origin);
}
