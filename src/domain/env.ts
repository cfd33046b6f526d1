import { UsageError } from "./errors.ts";

export type Env = Record<string, string | undefined>;

const DAY_SECONDS = 86_400;
export const DECIMAL = /^\d+(\.\d+)?$/;

/** An empty variable counts as unset, since a workflow passes a missing secret that way. */
export const setting = (env: Env, variable: string) => env[variable]?.trim() || undefined;

export const firstSet = (env: Env, variables: string[]) =>
  variables.find((variable) => setting(env, variable));

/** `problem` must not repeat the value: a key may have been pasted into the wrong variable. */
export const badSetting = (place: string, problem: string, cure: string) =>
  new UsageError({ place, problem, cure });

export function secondsIn(env: Env, variable: string, byDefault: number): number {
  const value = setting(env, variable) ?? String(byDefault);
  const seconds = Number(value);
  if (DECIMAL.test(value) && seconds > 0 && seconds <= DAY_SECONDS) return seconds;
  throw badSetting(
    variable,
    `is not a number of seconds above 0 and up to ${DAY_SECONDS}`,
    `Try ${byDefault}.`,
  );
}
