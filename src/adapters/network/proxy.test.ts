import { expect, test } from "vitest";
import { proxyFor, proxyVariables } from "./proxy.ts";

const PROXY = "http://proxy.test:3128";

test.each([
  ["", "https://localhost:3000", true],
  ["", "https://gitea.localhost", true],
  ["", "https://127.8.9.1", true],
  ["", "https://[::1]:8080", true],
  ["", "https://[::ffff:127.0.0.1]", true],
  ["", "https://localhost.corp.test", false],
  ["", "https://127.0.0.1.corp.test", false],
  ["corp.test", "https://corp.test", true],
  ["corp.test", "https://git.corp.test.", true],
  ["corp.test", "https://othercorp.test", false],
  [".corp.test", "https://corp.test", true],
  ["a.test, *.CORP.test;b.test", "https://git.corp.test", true],
  ['"a.test corp.test"', "https://corp.test", true],
  ["https://corp.test/", "https://corp.test", true],
  ["https://corp.test:3000/git/", "https://corp.test:3000", true],
  ["https://192.0.2.7/git", "https://192.0.2.7", true],
  ["*corp.test", "https://git.corp.test", true],
  ["*corp.test", "https://othercorp.test", false],
  ["corp.test:443", "https://corp.test", true],
  ["corp.test:443", "https://corp.test:8443", false],
  ["a.test,*", "https://corp.test", true],
  [",.,", "https://corp.test", false],
  ["192.0.2.0/24", "https://192.0.2.7", true],
  ["192.0.2.0/30", "https://192.0.2.7", false],
  ["192.0.2.0/99", "https://192.0.2.7", false],
  ["192.0.*", "https://192.0.2.7", true],
  ["2.7", "https://192.0.2.7", false],
  ["2001:db8::/32", "https://[2001:db8::7]", true],
  ["[2001:db8::7]:8443", "https://[2001:db8::7]:8443", true],
])("with NO_PROXY=%s, is %s reached directly? %s", (NO_PROXY, address, isDirect) => {
  expect(proxyFor({ HTTPS_PROXY: PROXY, NO_PROXY }, address) === undefined).toBe(isDirect);
});

test.each([
  [{ HTTPS_PROXY: " proxy.test:3128 " }, { origin: PROXY }],
  [{ https_proxy: `${PROXY}/`, HTTPS_PROXY: "http://other.test" }, { origin: PROXY }],
  [{ https_proxy: "", HTTPS_PROXY: "https://proxy.test" }, { origin: "https://proxy.test" }],
  [{ HTTPS_PROXY: "http://me:a%40b@proxy.test:3128" }, { origin: PROXY, login: "me:a@b" }],
  [{ HTTPS_PROXY: "me:12/#@%@proxy.test:3128" }, { origin: PROXY, login: "me:12/#@%" }],
  [{ HTTPS_PROXY: "token@proxy.test:3128" }, { origin: PROXY, login: "token:" }],
])("%j is understood", (env, proxy) => {
  expect(proxyFor(env, "https://corp.test")).toMatchObject(proxy);
});

test("each scheme has its own variable", () => {
  expect(proxyFor({ HTTP_PROXY: PROXY }, "https://corp.test")).toBeUndefined();
  expect(proxyFor({ HTTPS_PROXY: PROXY }, "http://corp.test")).toBeUndefined();
});

test.each([
  ["socks5h://me:hidden@proxy.test:1080", "SOCKS"],
  ["ftp://me:hidden@proxy.test", "not a proxy's address"],
  ["http://me:hidden", "not a proxy's address"],
  ["http//proxy.test:3128", "not a proxy's address"],
  ["http://proxy.test/proxy.pac", "not a proxy's address"],
])("%s is refused where it is needed, and not quoted", (HTTPS_PROXY, problem) => {
  const use = () => proxyFor({ HTTPS_PROXY }, "https://corp.test");
  expect(use).toThrow(new RegExp(`^HTTPS_PROXY: (?!.*hidden).*${problem}`));
  expect(proxyFor({ HTTPS_PROXY }, "https://localhost")).toBeUndefined();
});

test("a program gets the proxy in a form that all can read, and is told to spare loopback", () => {
  const env = { HTTP_PROXY: "me:a/b:c%40@proxy.test:3128", no_proxy: "a.test b.test" };
  const { no_proxy, NO_PROXY, ...proxies } = proxyVariables(env, "http://127.0.0.2:11434");
  const inFull = "http://me:a%2Fb%3Ac%40@proxy.test:3128";
  expect(proxies).toEqual({ http_proxy: inFull, HTTP_PROXY: inFull });
  expect(NO_PROXY).toBe(no_proxy);
  expect(no_proxy.split(",")).toEqual(
    expect.arrayContaining(["127.0.0.2", "127.0.0.1", "localhost", "b.test"]),
  );
  expect(proxyVariables({ ...env, no_proxy: "*" }).NO_PROXY).toBe("*");
  expect(proxyVariables({ NO_PROXY: "a.test" })).toEqual({});
});
