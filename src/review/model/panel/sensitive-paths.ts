import { isLockfile, isManifest, isMedia, isProse } from "../../../domain/file-kinds.ts";
import { globMatcher } from "../../../text/globs.ts";

const steersBuildOrRelease = globMatcher([
  "**/.{github,gitea,forgejo}/{workflows,actions}/**",
  "**/.{circleci,buildkite,husky,githooks,devcontainer}/**",
  "**/{action,.gitlab-ci,.travis,.drone,azure-pipelines,.pre-commit-config}.{yml,yaml}",
  "**/{jenkinsfile,makefile,codeowners,setup.py,build.rs,.npmrc,.yarnrc.yml,.gitmodules,.gitattributes}",
  "**/{dockerfile,containerfile,docker-compose,.env}*",
  "**/*.{dockerfile,tf,gemspec,pem,key}",
  "**/{release,publish,deploy,install}*.{sh,bash,ps1,py,js,mjs,cjs,ts}",
]);

const SENSITIVE_WORD =
  /^(?:o?auth\d?|auth[nz]|authenticat\w*|authori[sz]\w*|login|sso|saml|oidc|jwt|sessions?|passw(?:or)?ds?|credentials?|secrets?|permissions?|acl|rbac|security|sandbox|saniti[sz]\w*|csrf|cors|(?:en|de)?crypt\w*|ciphers?|tls|ssl|signing|payments?|billing|migrations?|releaserc|goreleaser|deploy)$/;

/** Whole words only: `author.ts` is not about authentication. */
function wordsOf(path: string): string[] {
  return path
    .replace(/([a-z\d])([A-Z])/g, "$1 $2")
    .replace(/([A-Z])([A-Z][a-z])/g, "$1 $2")
    .toLowerCase()
    .split(/[^a-z\d]+/);
}

/** Whether a small mistake in this file can do great harm. */
export function isSensitive(path: string): boolean {
  if (isProse(path) || isMedia(path)) return false;
  if (isManifest(path) || isLockfile(path) || steersBuildOrRelease(path.toLowerCase())) return true;
  return wordsOf(path).some((word) => SENSITIVE_WORD.test(word));
}
