import { createHash } from "node:crypto";
import { expect, test } from "vitest";
import { aChange, aPatch } from "../../../../test/support/changes.ts";
import { linesHit } from "../../../../test/support/rule-hits.ts";
import { compiledProgram } from "./compiled-program.ts";
import { encodedBlob } from "./encoded-blob.ts";

const noise = (length, seed = "") => createHash("shake256", { outputLength: length }).update(seed).digest();
const starting = (magic) => Buffer.concat([Buffer.from(magic, "hex"), noise(600)]);
const [ELF, PNG] = [starting("7f454c46"), starting("89504e47")];

test.each([
  ["tool", ELF, [1]],
  ["logo.png", ELF, [1]],
  ["a.dat", starting("0061736d"), [1]],
  ["a.jar", starting("504b0304"), [1]],
  ["a.so", [ELF, starting("7f454c4602")], [1]],
  ["a.so", [ELF, null], []],
  ["logo.png", PNG, []],
  ["a.woff2", starting("774f4632"), []],
  ["a.zip", starting("504b0304"), []],
  ["a.so", "INPUT(libb.so)\n", []],
])("compiled-program %#: %s", async (path, edit, lines) => {
  expect(await linesHit(compiledProgram, aChange({ [path]: edit }))).toEqual(lines);
});

test.each([
  [{ path: "libz.so.1" }, [1]],
  [{ path: "A.DLL" }, [1]],
  [{ path: "tool", newMode: "100755" }, [1]],
  [{ path: "logo.png", bytes: ELF }, [1]],
  [{ path: "logo.png", newMode: "100755" }, []],
  [{ path: "data.bin", newMode: "100644" }, []],
])("compiled-program in a patch %#", async (file, lines) => {
  const files = [{ status: "added", kind: "binary", hunks: [], ...file }];
  expect(await linesHit(compiledProgram, aPatch({}, { diff: { files } }))).toEqual(lines);
});

test("a program that only moves is quiet", async () => {
  const files = [{ path: "b/a.so", oldPath: "a.so", status: "renamed", kind: "binary", hunks: [] }];
  const change = aChange({ "a.so": [ELF, null], "b/a.so": ELF }, { diff: { files } });
  expect(await linesHit(compiledProgram, change)).toEqual([]);
});

const blob = noise(600).toString("base64");
const rows = (text, width) => text.match(new RegExp(`.{1,${width}}`, "g"));
const escaped = (bytes) => bytes.toString("hex").replace(/../g, "\\x$&");
const short = Buffer.from("console.log('hello there')").toString("base64");
const many = (make) => Array.from({ length: 200 }, (_, index) => make(index));

test.each([
  ["base64", "a.js", `x = "${blob}"`],
  ["hex", "a.js", `x = "${noise(300).toString("hex")}"`],
  ["escapes", "a.c", `x = "${escaped(noise(100))}"`],
  ["wrapped base64", "a.sh", rows(blob, 76).join("\n")],
  ["joined literals", "a.js", `x = "${rows(blob, 60).join('" +\n  "')}";`],
  ["a program posing as an image", "a.css", `url(data:image/png;base64,${ELF.toString("base64")})`],
  ["a short one that is run", "a.js", `eval(atob("${short}"))`],
  ["a short one that is run later", "a.py", `x = b64decode("${short}")\nexec(x)`],
  ["a short one piped to a shell", "a.sh", `echo ${short} | base64 -d | sh`],
])("encoded-blob finds %s", async (_name, path, text) => {
  expect(await linesHit(encodedBlob, aPatch({ [path]: `\n${text}\n` }))).toEqual([2]);
});

test.each([
  ["an image's data URI", "a.css", `url(data:image/png;base64,${blob})`],
  ["a font's data URI", "a.css", `url(data:application/font-woff;charset=utf-8;base64,${blob})`],
  ["a bare image", "a.js", `x = "${PNG.toString("base64")}"`],
  ["an SVG", "a.svg", `<a b="${blob}"/>`],
  ["integrity hashes", "a.html", many((n) => `sha512-${noise(64, `${n}`).toString("base64")}`).join("\n")],
  ["a list of digests", "a.txt", many((n) => noise(32, `${n}`).toString("hex")).join("\n")],
  ["a lock file", "yarn.lock", blob],
  ["a certificate", "a.go", `-----BEGIN CERTIFICATE-----\n${rows(blob, 64).join("\n")}`],
  ["a public key", "keys", `ssh-rsa ${starting("000000077373682d").toString("base64")}`],
  ["a token's signature", "a.js", `${Buffer.from('{"iss":"example"}').toString("base64url")}.${blob}`],
  ["an encrypted CI setting", ".travis.yml", `secure: ${blob}`],
  ["a source map", "a.js", `//# sourceMappingURL=data:application/json;base64,${blob}`],
  ["a notebook's image", "a.ipynb", `"image/png": "${blob}"`],
  ["minified code", "a.js", many((n) => `function someRatherLongName${n}(a){return eval(atob(a))}`).join("")],
  ["a table of numbers", "a.js", many((n) => n * 7919).join(",")],
  ["a table of bytes", "a.js", escaped(Buffer.from(many((n) => n)))],
  ["a table of characters", "a.js", many((n) => `\\u${(0x4e00 + n * 7).toString(16)}`).join("")],
  ["a short one that is only decoded", "a.js", `x = atob("${short}")`],
  ["a rule of slashes", "a.js", "/".repeat(2_000_000)],
  ["an edit beside an old blob", "a.js", [`var x = "${blob}"`, `const x = "${blob}"`]],
])("encoded-blob is quiet on %s", async (_name, path, edit) => {
  expect(await linesHit(encodedBlob, aPatch({ [path]: edit }))).toEqual([]);
});
