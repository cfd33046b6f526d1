import { expect, test } from "vitest";
import { collect } from "../support/forge-contract/upkeep.ts";
import { failure } from "../support/github/fake.ts";
import { aGitHub } from "../support/github/fixture.ts";

test("merged pull requests come in the order of their merges, 25 a request, with every file", async () => {
  const { repo, forge, requestsOf } = await aGitHub();
  const many = Object.fromEntries(Array.from({ length: 120 }, (_, index) => [`many/${index}`, `${index}\n`]));
  const pulls = [];
  for (let index = 0; index < 40; index++) {
    pulls.push(await repo.openPull({ files: index === 0 ? many : { [`file-${index}`]: "new\n" } }));
    await pulls[index].merge();
  }
  await pulls[3].comment("Thanks, belatedly.");
  const all = await collect(forge.history.mergedPulls(100));
  expect(all.map(({ number }) => number)).toEqual(pulls.map(({ number }) => number).reverse());
  expect(all.at(-1).files).toHaveLength(120);
  expect(await requestsOf(() => collect(forge.history.mergedPulls(20)))).toHaveLength(1);
  expect(await requestsOf(() => collect(forge.history.mergedPulls(100)))).toHaveLength(3);
});

test("asking again for the commits or the pause spends no quota", async () => {
  const { forge, fake } = await aGitHub();
  const ask = async () => [await forge.files.commits("develop", 50), await forge.pause.isOn()];
  expect(await ask()).toEqual(await ask());
  expect(fake.requests.slice(-4).map(({ status }) => status)).toEqual([200, 200, 304, 304]);
});

test.each([401, 403, 404])("a %i is never taken for the pause being off", async (status) => {
  const { forge, fake } = await aGitHub();
  await forge.pause.isOn();
  fake.intercept("*", () => failure(status, "No"));
  await expect(forge.pause.isOn()).rejects.toMatchObject({ name: "ServiceError" });
});

test("the pause is found behind a full page of labels, and is not lifted by a 404", async () => {
  const { repo, forge, fake } = await aGitHub();
  await repo.createLabels(Array.from({ length: 100 }, (_, index) => `area-${index}`));
  expect(await forge.pause.isOn()).toBe(false);
  await repo.createLabels(["reeve:paused"]);
  expect(await forge.pause.isOn()).toBe(true);
  fake.intercept("issues/delete-label", () => failure(404, "Not Found"));
  await expect(forge.pause.set(false)).rejects.toThrow(/write access/);
});

test("a variable is read, absent or refused", async () => {
  const { repo, forge, world } = await aGitHub();
  await repo.setVariable("CONTRIBUTOR_TRUST", '{"a":1}');
  expect(await forge.history.variable("CONTRIBUTOR_TRUST")).toBe('{"a":1}');
  expect(await forge.history.variable("OTHER")).toBeUndefined();
  repo.record.access.delete(world.user("reeve-bot"));
  await expect(forge.history.variable("CONTRIBUTOR_TRUST")).rejects.toThrow(/actions_variables/);
});

test("a team's member is told from a stranger, and from a team that cannot be seen", async () => {
  const { forge, world, fake } = await aGitHub();
  world.teams.set("acme/core", [world.user("writer")]);
  const writer = await forge.people.find("writer");
  const { isInTeam } = forge.people;
  expect(await isInTeam(writer, "Acme/Core")).toBe(true);
  expect(await isInTeam(forge.self, "acme/core")).toBe(false);
  expect(await isInTeam({ ...writer, id: "1" }, "acme/core")).toBeUndefined();
  for (const team of ["acme/secret", "acme", "acme/.."]) expect(await isInTeam(writer, team)).toBeUndefined();
  fake.intercept("teams/get-membership-for-user-in-org", () => Response.json({ state: "pending" }));
  expect(await isInTeam(writer, "acme/core")).toBe(false);
  fake.intercept("teams/get-by-name", () => failure(403, "Resource not accessible by integration"));
  expect(await isInTeam(writer, "acme/core")).toBeUndefined();
  fake.intercept("teams/get-membership-for-user-in-org", () => failure(403, "Resource not accessible"));
  expect(await isInTeam(writer, "acme/core")).toBeUndefined();
});
