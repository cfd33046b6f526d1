import { DryCopy } from "../../src/app/dry-run-store.ts";
import { Day } from "../../src/budget/ledger.ts";
import { StoredReading } from "../../src/comments/model/stored-readings.ts";
import { StoredLease } from "../../src/engine/lease.ts";
import { NumberPage } from "../../src/engine/number-set.ts";
import { REPOSITORY_RECORD } from "../../src/engine/repository-record.ts";
import { FixRecord } from "../../src/fixes/record.ts";
import { Watchlist } from "../../src/fixes/watchlist.ts";
import { Due, RepositoryHealth, ServerHealth, Trouble } from "../../src/hosts/server/health/records.ts";
import { IssueRecord } from "../../src/issues/record.ts";
import { Lessons } from "../../src/lessons/record.ts";
import { MergeLocks } from "../../src/pulls/merge.ts";
import { Objections } from "../../src/pulls/objections.ts";
import { PullRecord } from "../../src/pulls/record.ts";
import { StoreOrigin } from "../../src/pulls/store-loss.ts";
import { Trains } from "../../src/pulls/train/record.ts";
import { UpdateLine } from "../../src/pulls/update-line.ts";
import { WatchedMerges } from "../../src/pulls/watched-merges.ts";
import { KeptReview } from "../../src/replay/commits.ts";
import { RevertRecord } from "../../src/reverts/record.ts";
import { ACCOUNT, ENTRY_PAGE, LOGIN, MERGED_HEAD, NAME, REVERTS } from "../../src/trust/records.ts";

const ofRepository = (rest: string) => new RegExp(`^[^/]+/\\d+/${rest}$`);

/**
 * Every kind of document: the keys that it is kept under, and the schema that reads it. `isUnreleased` marks
 * one that is newer than the last release, and so is in no fixture yet.
 */
export const KINDS = [
  { keys: /^@dry-runs\/[^/]+\/\d+\/(pulls|issues)\/\d+$/, schema: DryCopy, isUnreleased: true },
  {
    keys: /^@leases\/[^/]+\/\d+\/(pulls|issues|fixes|pull-fixes|reverts|reviews)\/\w+$/,
    schema: StoredLease,
    isUnreleased: true,
  },
  { keys: /^@health\/servers\/[\w-]+$/, schema: ServerHealth, isUnreleased: true },
  { keys: /^@health\/repositories\/\w+$/, schema: RepositoryHealth, isUnreleased: true },
  { keys: /^@health\/due\/\w+\/[\w-]+\/\d+$/, schema: Due, isUnreleased: true },
  { keys: /^@health\/troubles\/\w+\/[\w-]+\/\d+$/, schema: Trouble, isUnreleased: true },
  { keys: ofRepository("repository"), schema: REPOSITORY_RECORD.schema },
  { keys: ofRepository("pulls/\\d+"), schema: PullRecord },
  { keys: ofRepository("objections/\\w+"), schema: Objections },
  { keys: ofRepository("open-pulls/\\d+"), schema: NumberPage },
  { keys: ofRepository("queued-pulls/\\d+"), schema: NumberPage },
  { keys: ofRepository("merges"), schema: MergeLocks },
  { keys: ofRepository("updates"), schema: UpdateLine, isUnreleased: true },
  { keys: ofRepository("trains"), schema: Trains, isUnreleased: true },
  { keys: /^@leases\/[^/]+\/\d+\/trains$/, schema: StoredLease, isUnreleased: true },
  { keys: ofRepository("origin"), schema: StoreOrigin, isUnreleased: true },
  { keys: ofRepository("lessons"), schema: Lessons, isUnreleased: true },
  { keys: ofRepository("issues/\\d+"), schema: IssueRecord },
  { keys: ofRepository("fixes/\\d+"), schema: FixRecord },
  { keys: ofRepository("pull-fixes/\\d+"), schema: FixRecord, isUnreleased: true },
  { keys: ofRepository("watched-merges"), schema: WatchedMerges, isUnreleased: true },
  { keys: ofRepository("reverts/\\d+"), schema: RevertRecord, isUnreleased: true },
  { keys: ofRepository("fix-agenda"), schema: Watchlist },
  { keys: ofRepository("spend/[\\d-]+"), schema: Day },
  { keys: ofRepository("trust/account/\\d+"), schema: ACCOUNT.schema },
  { keys: ofRepository("trust/entries/\\d+/-?\\d+"), schema: ENTRY_PAGE.schema, isUnreleased: true },
  { keys: ofRepository("trust/login/[^/]+"), schema: LOGIN.schema },
  { keys: ofRepository("trust/head/\\w+"), schema: MERGED_HEAD.schema },
  { keys: ofRepository("trust/reverts(/\\d+)?"), schema: REVERTS.schema },
  { keys: /^[^/]+\/@[^/]+\/trust-name$/, schema: NAME.schema },
  { keys: ofRepository("replay/\\w+/pulls/\\d+"), schema: PullRecord },
  { keys: /^git\/\w+\/replay\/\w+$/, schema: KeptReview },
  { keys: /^readings\/\w+$/, schema: StoredReading },
];
