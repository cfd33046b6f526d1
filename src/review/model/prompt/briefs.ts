// Raise PROMPT_VERSION with any change to this text, so that stored reviews are made again.

import { cut } from "../../../text/prompt-text.ts";
import type { Mask } from "../../../text/secrets.ts";
import type { Panellist } from "../panel/pick.ts";
import { lessonsText } from "./lessons.ts";

const MAX_FOCUS = 4_000;

const NOT_TESTS = 'Another reviewer judges the tests, so answer "not-needed" for them.';

const BRIEFS = new Map(
  Object.entries({
    general:
      "You are the general reviewer. Judge quality, security, tests and the fit with the project's interfaces and conventions, all with the same care.",
    security: `You are the security specialist. Find what an attacker, or a dishonest author, gains by this change: trace each untrusted input to its use, and each removed or loosened check to what it protected. Others cover ordinary defects and design. ${NOT_TESTS}`,
    quality:
      "You are the quality specialist. Find the inputs and situations in which the changed code gives a wrong result, fails or breaks a caller, and judge the tests. Others cover security and design.",
    architecture: `You are the architecture specialist. Judge how the change fits the project: broken public interfaces and stored formats, dependencies that point the wrong way, a second copy of what the project already has, costs that grow badly, and the conventions that the maintainers state. A design that you would merely have made otherwise is no finding. Use the aspect "quality". Others cover security and line-by-line defects. ${NOT_TESTS}`,
  }),
);

const FOR_EVERYONE = "Judge scope and intent too, and report any blocker that you come across.";

export async function briefFor({ name, focus, lessons }: Panellist, mask: Mask): Promise<string> {
  const role = BRIEFS.get(name) ?? `You are the ${name} specialist. Others cover the rest. ${NOT_TESTS}`;
  const asked = focus && `The maintainers ask you to look for this:\n${cut(await mask(focus), MAX_FOCUS)}`;
  const taught = lessons && (await lessonsText(lessons, mask));
  return [`${role} ${FOR_EVERYONE}`, asked, taught].filter(Boolean).join("\n\n");
}
