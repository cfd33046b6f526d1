import fc from "fast-check";
import { expect, test } from "vitest";
import { parseSavedJson } from "../../src/adapters/forge/saved/json.ts";
import { newKey, readKey, STATEMENT_KIND, signed, verified } from "../../src/trust/portable.ts";
import { readPredecessor } from "../../src/trust/predecessor.ts";
import { cutShort, damaged, unlessRefused } from "./damage.ts";
import { runs } from "./runs.ts";

const now = new Date("2026-04-01T00:00:00Z");
const json = (bytes) => parseSavedJson(bytes, "trust.json", "Save it again.");
const imported = (bytes) => readPredecessor(json(bytes), "trust.json", now);

const EVENT = { type: "approve", timestamp: "2026-03-14", linesChanged: 9, labels: ["bug"], prNumber: 3 };
const FILES = [
  { one: { score: 72.5, history: [{ pr: 1, date: "2026-03-14T10:00:00Z" }] } },
  { one: { t: 1770000000000, m: 2, e: [{ y: "r", ts: 1773482400000, l: 12, lb: ["docs"], p: 2 }] } },
  { one: { createdAt: "2026-02-14", manualAdjustment: -2, events: [EVENT] } },
];

test("a damaged file of the predecessor's is refused, or gives histories that can be stored", () => {
  fc.assert(
    fc.property(damaged(FILES), (bytes) => {
      for (const history of unlessRefused(() => imported(bytes))?.values() ?? []) {
        const { opening, adjustment, entries } = history;
        expect(Math.abs((opening?.score ?? 50) - 50)).toBeLessThanOrEqual(50);
        expect(Math.abs(adjustment?.points ?? 0)).toBeLessThanOrEqual(50);
        for (const { at, number, lines } of entries) {
          expect(at).toMatch(/^\d{4}-/);
          expect([number, lines].every(Number.isSafeInteger)).toBe(true);
        }
      }
    }),
    runs(600),
  );
  expect({}).not.toHaveProperty("polluted");
});

test("a file that breaks off imports nobody", () => {
  const text = JSON.stringify({ one: FILES[0].one, two: FILES[1].one });
  fc.assert(
    fc.property(cutShort(text), (bytes) => unlessRefused(() => imported(bytes)) === undefined),
    runs(100),
  );
});

const { privatePem, publicKey } = newKey();
const receiver = { place: "trust.json", host: "forge.test", issuers: [{ name: "a", key: publicKey }], now };
const accepted = (bytes) => verified(json(bytes), receiver);
const recordOf = (accounts) =>
  signed(
    {
      kind: STATEMENT_KIND,
      host: "forge.test",
      repository: "o/r",
      issuedAt: "2026-03-01T00:00:00.000Z",
      expiresAt: "2026-05-01T00:00:00.000Z",
      accounts,
    },
    readKey(privatePem, "key"),
  );

test("a signed record reads back as it was written", () => {
  const account = fc.record({
    id: fc.nat().map(String),
    login: fc.string({ unit: "binary" }),
    score: fc.double({ min: 0, max: 100, noNaN: true }),
  });
  fc.assert(
    fc.property(fc.array(account), (accounts) => {
      const record = recordOf(accounts);
      expect(accepted(Buffer.from(JSON.stringify(record)))).toEqual(record);
    }),
    runs(50),
  );
});

test("a damaged signed record is refused, or says just what was signed", () => {
  const record = recordOf([{ id: "7", login: "one", score: 40.5 }]);
  fc.assert(
    fc.property(damaged([record]), (bytes) => {
      expect(unlessRefused(() => accepted(bytes)) ?? record).toEqual(record);
    }),
    runs(400),
  );
});
