import { printJson, printLines, progress } from "../../../app/output.ts";
import { count } from "../../../text/words.ts";
import { type Cli, plain, print } from "../cli.ts";
import { time, wholeNumber } from "../options.ts";
import { detailText, rowsText } from "../render/trust.ts";

const scores = () => import("../../../app/trust/scores.ts");
const editing = () => import("../../../app/trust/edit.ts");
const exporting = () => import("../../../app/trust/export.ts");

export function defineTrust({ program, host }: Cli): void {
  const trust = program.command("trust").description("see and change what Reeve knows of contributors");
  const define = (usage: string, description: string) =>
    trust
      .command(usage)
      .description(description)
      .option("--repo <owner/name>", "the repository (default: this checkout's)")
      .option("--now <time>", "act as of this ISO 8601 time", time)
      .option("--json", "print JSON");
  const marking = (mark: "vouched" | "blocked", effect: string) => async (login: string, options: object) => {
    const marked = await (await editing()).mark(host, login, mark, options);
    print(host, options, marked, plain(`${marked.login} ${effect}.`));
  };

  define("show <login>", "show a contributor's score, with the reason for each point").action(
    async (login, options) => {
      const detail = await (await scores()).showTrust(host, login, options);
      print(host, options, detail, (paint) => detailText(detail, paint));
    },
  );
  define("list", "list the contributors, best first").action(async (options) => {
    const contributors = await (await scores()).listTrust(host, options);
    print(host, options, { contributors }, (paint) => rowsText(contributors, paint));
  });
  define("vouch <login>", "admit a contributor's pull requests, and lift any block").action(
    marking("vouched", "is vouched for: their pull requests are admitted"),
  );
  define("block <login>", "hold a contributor's pull requests for a maintainer").action(
    marking("blocked", "is blocked: their pull requests wait for a maintainer"),
  );
  define("forget <login>", "erase a contributor's entries, and any vouch or block").action(
    async (name, options) => {
      const { login, erased, entries, slug } = await (await editing()).forget(host, name, options);
      const text = erased
        ? `Erased ${login} from ${slug}: ${count(entries, "entry", "entries")}, and any vouch, block or imported score.`
        : `${slug} has no record of ${login}.`;
      print(host, options, { login, erased }, plain(text));
    },
  );
  define("backfill", "enter the repository's merged pull requests")
    .option("--limit <count>", "how many, from the newest", wholeNumber(1, 100_000), 500)
    .action(async (options) => {
      const found = await (await import("../../../app/trust/backfill.ts")).backfillTrust(host, options);
      const text = `Entered ${count(found.pulls, "merged pull request")} by ${count(found.authors, "author")}.`;
      print(host, options, found, plain(text));
    });
  define(
    "import [file]",
    "read CONTRIBUTOR_TRUST or a signed record from a file, -, or the repository variable",
  ).action(async (file, options) => {
    const { importTrust } = await import("../../../app/trust/import.ts");
    const { imported, from, slug } = await importTrust(host, file, options);
    const text = `Imported ${count(imported, "contributor")} from ${from} into ${slug}.`;
    print(host, options, { imported, from }, plain(text));
  });
  define("export", "print this repository's scores as JSON")
    .option("--sign", "sign them, so that another Reeve can import them")
    .option("--key <file>", "the private key to sign with (default: the value of REEVE_TRUST_KEY)")
    .option("--days <count>", "how long the record holds", wholeNumber(1, 365), 90)
    .action(async (options) => {
      const { record, leftOut } = await (await exporting()).exportTrust(host, options);
      printJson(host, record);
      const cure = "`reeve trust backfill` finds the authors of merged work.";
      if (leftOut > 0)
        progress(host, `Left out ${count(leftOut, "login")} with no known account id. ${cure}`);
    });
  trust
    .command("keygen <file>")
    .description("write a new signing key to a file, and print its public half")
    .action(async (file) => {
      const publicKey = await (await exporting()).keygen(host, file);
      const use = "Others accept it by this public key, in `trust.issuers`:";
      progress(host, `Wrote the private key to ${file}. ${use}`);
      printLines(host, [publicKey]);
    });
}
