import { expect, test } from "vitest";
import { addressOfRemote, addressOfUrl, itemOnPage, kindOf, splitItem, splitSlug } from "./address.ts";

const flat = { host: "flat.example", pathPrefix: "" };
const nested = { host: "nested.example", pathPrefix: "/git", hasSubgroups: true, numbersItemsApart: true };

test.each([
  ["acme/app.git", flat, { owner: "acme", name: "app" }],
  ["acme/web/app", flat, undefined],
  ["acme/web/app", nested, { owner: "acme/web", name: "app" }],
  ["acme/../app", nested, undefined],
  ["acme//app", nested, undefined],
  ["acme/..git", flat, undefined],
  ["app", nested, undefined],
])("the repository %s", (slug, site, parts) => {
  expect(splitSlug(slug, site)).toEqual(parts);
});

test.each([
  ["acme/web/app!7", nested, "acme/web/app", "pull"],
  ["acme/web/app#7", nested, "acme/web/app", "issue"],
  ["!7", nested, undefined, "pull"],
  ["7", nested, undefined, undefined],
  ["acme/app#7", flat, "acme/app", undefined],
])("the item %s", (text, site, slug, kind) => {
  const item = splitItem(text);
  expect([item.slug, item.number, kindOf(item, site)]).toEqual([slug, 7, kind]);
});

test.each([
  ["https://nested.example/git/acme/web/app/-/merge_requests/7/diffs", "acme/web", "pull"],
  ["https://nested.example/git/acme/issues/app/-/issues/7", "acme/issues", "issue"],
  ["https://nested.example/git/acme/app/-/work_items/7#note_1", "acme", "issue"],
  ["https://flat.example/acme/app/issues/7", "acme", undefined],
])("the page %s", (url, owner, kind) => {
  const { rest, site, ...repository } = addressOfUrl(new URL(url), [flat, nested]);
  expect(repository).toEqual({ owner, name: "app" });
  expect([itemOnPage(rest).number, kindOf(itemOnPage(rest), site)]).toEqual([7, kind]);
});

test.each([
  [{ path: "git/acme/web/app" }, "acme/web"],
  [{ path: "acme/web/app", isSsh: true }, "acme/web"],
  [{ path: "git/web/app", isSsh: true }, "git/web"],
  [{ host: "altssh.nested.example", path: "acme/web/app", isSsh: true }, "acme/web"],
])("the remote %j keeps its subgroup", (remote, owner) => {
  const address = addressOfRemote({ host: nested.host, ...remote }, [flat, nested]);
  expect(address).toMatchObject({ owner, name: "app" });
});
