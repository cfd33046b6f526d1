import { type Account, isSameAccount } from "../domain/account.ts";
import { bySpeaker, type Heard, hear, type Reader, type Remark, timeOf } from "./remarks.ts";

/** The newest of some bots' remarks that judges anything and is `wanted`. Older ones are never read. */
export function lastWord(
  remarks: Remark[],
  read: Reader,
  wanted: (heard: Heard) => boolean = () => true,
): Heard | undefined {
  for (const remark of remarks.toReversed()) {
    const heard = hear(remark, "ci", read);
    if (!heard.reading.isNotice && wanted(heard)) return heard;
  }
  return undefined;
}

/**
 * People's blocking and unsure remarks that their writers have not since taken back; the rest are never read.
 * The pull request's author describes problems in order to fix them, so from the author only a plain hold counts.
 */
export function standingConcerns(remarks: Remark[], pullAuthor: Account | null, read: Reader): Heard[] {
  return bySpeaker(remarks).flatMap((own) => {
    const standing: Heard[] = [];
    let releasedAt = Number.NEGATIVE_INFINITY;
    for (const remark of own.toReversed()) {
      if (timeOf(remark.at) <= releasedAt) break;
      const heard = hear(remark, "human", read);
      const { verdict, isHold, isRelease } = heard.reading;
      if (isHold) standing.push(asBlocking(heard));
      else if (verdict !== "clear" && !isSameAccount(heard.author, pullAuthor)) standing.push(heard);
      // Mending a typo in an old approval takes back nothing that was said since.
      if (isRelease) releasedAt = Math.max(releasedAt, timeOf(heard.writtenAt));
    }
    return standing.reverse();
  });
}

function asBlocking(heard: Heard): Heard {
  return { ...heard, reading: { ...heard.reading, verdict: "blocking" } };
}
