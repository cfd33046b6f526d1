const names = (list: string) => new Set(list.split(" "));

const LOCKFILES = names(
  "package-lock.json npm-shrinkwrap.json yarn.lock pnpm-lock.yaml bun.lock deno.lock cargo.lock go.sum " +
    "poetry.lock pipfile.lock uv.lock pdm.lock gemfile.lock composer.lock mix.lock pubspec.lock " +
    "podfile.lock packages.lock.json gradle.lockfile flake.lock package.resolved",
);
const MANIFESTS = names(
  "package.json cargo.toml go.mod pyproject.toml pipfile gemfile composer.json mix.exs pubspec.yaml " +
    "podfile pom.xml build.gradle build.gradle.kts libs.versions.toml pnpm-workspace.yaml",
);
const MEDIA = names(
  "png jpg jpeg gif webp avif ico icns bmp tif tiff heic woff woff2 ttf otf eot mp3 mp4 ogg wav webm mov flac",
);
const PROSE = names("md mdx markdown rst adoc asciidoc");
const PROSE_NAMES =
  /^(readme|changelog|changes|history|licen[cs]e|copying|notice|authors|contributors)(\.txt)?$/;
const SOURCE = names(
  "js jsx mjs cjs ts tsx mts cts vue svelte py go rs java kt kts scala rb php c h cc cpp hpp cs swift m " +
    "ex exs erl hs ml clj dart lua zig",
);
const TEST_FOLDER = /(^|\/)(tests?|specs?|__tests__|e2e|testdata)\//i;
const TEST_NAME = /[._-](test|spec)s?\.[^.]+$|^tests?[._]|[a-z\d](Test|Tests|Spec)\.[^.]+$/;

export function baseName(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}

/** In lower case, without the dot. */
export function extensionOf(path: string): string {
  const name = baseName(path);
  return name.includes(".") ? name.slice(name.lastIndexOf(".") + 1).toLowerCase() : "";
}

const lowerName = (path: string) => baseName(path).toLowerCase();

export const isLockfile = (path: string) => LOCKFILES.has(lowerName(path));

export const isManifest = (path: string) =>
  MANIFESTS.has(lowerName(path)) || /^(requirements|constraints)[\w.-]*\.(txt|in)$/.test(lowerName(path));

/** Images, fonts, sound and video, by name. */
export const isMedia = (path: string) => MEDIA.has(extensionOf(path));

export const isProse = (path: string) => PROSE.has(extensionOf(path)) || PROSE_NAMES.test(lowerName(path));

export const isTest = (path: string) => TEST_FOLDER.test(path) || TEST_NAME.test(baseName(path));

export const isCode = (path: string) => SOURCE.has(extensionOf(path));

/** Program code other than tests. */
export const isSource = (path: string) => isCode(path) && !isTest(path);
