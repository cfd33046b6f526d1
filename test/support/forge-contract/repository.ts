import { describe, expect, test } from "vitest";
import { EDIT, type SetUp, textOf } from "./set-up.ts";

export function describeRepository(setUp: SetUp): void {
  describe("the repository", () => {
    test("names itself and its host", async () => {
      const { stage, repo, forge } = await setUp();
      const pull = await repo.openPull(EDIT);
      expect(forge.dialect).toBe(stage.kind);
      expect(forge.host).toBe(new URL(pull.url).host);
      expect(`${forge.repository.owner}/${forge.repository.name}`).toBe(repo.slug);
      expect(forge.repository).toMatchObject({ id: expect.stringMatching(/^\d+$/), defaultBranch: "main" });
    });

    test("reads and lists regular files, and only those", async () => {
      const bytes = new Uint8Array([0, 255, 254, 10]);
      const odd = "docs/é #1?%.md";
      const { forge } = await setUp({ "a.bin": bytes, empty: "", [odd]: "odd\r\n", "docs/deep/b.md": "b\n" });
      const tree = await forge.files.defaultBranch();
      expect([...((await tree.read("a.bin")) ?? [])]).toEqual([...bytes]);
      expect(textOf(await tree.read(odd))).toBe("odd\r\n");
      expect(textOf(await tree.read("empty"))).toBe("");
      for (const path of ["absent", "docs", "a.bin/inside"]) expect(await tree.read(path)).toBeUndefined();
      expect((await tree.list("")).sort()).toEqual(["a.bin", "empty"]);
      expect(await tree.list("docs")).toEqual(["é #1?%.md"]);
      expect(await tree.list("absent")).toEqual([]);
    });

    test("a tree stays at its commit while the default branch moves on", async () => {
      const { repo, forge } = await setUp();
      const before = await forge.files.defaultBranch();
      const commit = await repo.commit("main", { "a.txt": "newer\n" });
      const after = await forge.files.defaultBranch();
      expect(textOf(await before.read("a.txt"))).toBe("one\n");
      expect(after.commit).toBe(commit);
      expect(textOf(await after.read("a.txt"))).toBe("newer\n");
    });

    test("tells an admin, a writer and a stranger apart", async () => {
      const { repo, forge } = await setUp();
      const pull = await repo.openPull(EDIT);
      for (const by of ["maintainer", "writer", "stranger"] as const) await pull.comment("Hello.", by);
      const { comments } = await forge.pulls.snapshot(pull.number);
      const permissions = await Promise.all(
        comments.map(({ author }) => author && forge.people.permission(author)),
      );
      expect(permissions).toEqual(["admin", "write", expect.stringMatching(/^(read|none)$/)]);
      expect(await forge.people.permission({ id: "987654", login: "no-such-user", isBot: false })).toBe(
        "none",
      );
    });
  });
}
