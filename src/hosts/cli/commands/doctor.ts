import { EXIT } from "../../../app/host.ts";
import { type Colour, type Paint, painter, printLines } from "../../../app/output.ts";
import type { Note } from "../../../app/setup/doctor/checklist.ts";
import type { DoctorReport } from "../../../app/setup/doctor/doctor.ts";
import { count } from "../../../text/words.ts";
import { type Cli, print } from "../cli.ts";
import { REPOSITORY } from "../options.ts";

const COLOURS: Record<Note["state"], Colour> = {
  ok: "green",
  warning: "yellow",
  fault: "red",
  skipped: "dim",
};
const [STATE_WIDTH, TOPIC_WIDTH] = [9, 12];

export function defineDoctor({ program, host, exit }: Cli): void {
  program
    .command("doctor")
    .summary("check the token, the model, the store and the policy")
    .description(
      "check the token, the model, the store and the policy, and say if nothing could merge; for state on a git ref, it writes and removes a scratch ref",
    )
    .argument("[repository]", REPOSITORY)
    .option("--json", "print JSON")
    .action(async (repository, options) => {
      const { doctor } = await import("../../../app/setup/doctor/doctor.ts");
      const report = await doctor(host, repository, options);
      print(host, options, report, (paint) => reportText(report, paint));
      if (!report.healthy) exit(EXIT.blocked);
    });

  program
    .command("config")
    .description("work with the policy")
    .command("check")
    .description("validate a policy, offline")
    .argument("[file]", "the policy, or - for standard input (default: the working tree's)")
    .action(async (file, options) => {
      const { checkConfig } = await import("../../../app/setup/config-check.ts");
      const valid = await checkConfig(host, file, options);
      const line = valid
        ? `${valid.place} is valid. The mode is ${valid.mode}.`
        : "There is no policy file here, so the defaults hold. `reeve init` writes one.";
      printLines(host, [painter(host)(line)]);
    });
}

function reportText(report: DoctorReport, paint: Paint): string[] {
  const faults = report.checks.filter(({ state }) => state === "fault").length;
  return [
    ...report.checks.flatMap(({ check, state, message, cure }) => [
      `${paint(state.padEnd(STATE_WIDTH), COLOURS[state])}${check.padEnd(TOPIC_WIDTH)}${paint(message)}`,
      ...(cure ? [`${" ".repeat(STATE_WIDTH + TOPIC_WIDTH)}${paint(cure, "dim")}`] : []),
    ]),
    "",
    paint(faults === 0 ? "No faults." : `${count(faults, "fault")}.`, "bold"),
    ...(report.canMerge === false ? ["As things stand, nothing could ever merge without a person."] : []),
  ];
}
