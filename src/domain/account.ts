export type Account = {
  /** The forge's numeric id, which survives a rename. */
  id: string;
  /** A GitHub App is always spelled `name[bot]`, whichever API named it. */
  login: string;
  /** The forge's own flag, never a guess from the name. */
  isBot: boolean;
};

export type Permission = "admin" | "write" | "read" | "none";

export function isMaintainer(permission: Permission | undefined): boolean {
  return permission === "admin" || permission === "write";
}

/** A deleted account (null) is the same as nobody, not even another deleted account. */
export function isSameAccount(one: Account | null, other: Account | null): boolean {
  return one !== null && other !== null && one.id === other.id;
}

/** Whether a login as people write it (`Name[bot]`, `app/name`, `@name`) names the account. No proof of identity. */
export function isNamed({ login }: Account, written: string): boolean {
  return bareLogin(login) === bareLogin(written);
}

export function bareLogin(login: string): string {
  return login.toLowerCase().replace(/^app\/|^@|\[bot\]$/g, "");
}
