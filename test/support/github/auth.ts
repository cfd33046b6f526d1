import { verify } from "node:crypto";
import type { Caller } from "./state.ts";
import type { World } from "./world.ts";

const LONGEST_JWT_SECONDS = 600;

export function callerOf(world: World, authorization: string | null): Caller | undefined {
  const [scheme = "", credential = ""] = authorization?.split(" ") ?? [];
  if (!/^(token|bearer)$/i.test(scheme)) return undefined;
  return world.tokens.get(credential) ?? appOf(world, credential);
}

/** Expiry goes by the real clock, which is the one that the signer has. */
function appOf(world: World, jwt: string): Caller | undefined {
  const [header, payload, signature] = jwt.split(".");
  if (!header || !payload || !signature) return undefined;
  const { iss, iat, exp } = JSON.parse(Buffer.from(payload, "base64url").toString());
  const app = world.apps.find(({ id }) => String(id) === String(iss));
  const now = Date.now() / 1000;
  if (!app?.publicKey || !(iat <= now && now < exp && exp <= now + LONGEST_JWT_SECONDS)) return undefined;
  const signed = Buffer.from(`${header}.${payload}`);
  const genuine = verify("RSA-SHA256", signed, app.publicKey, Buffer.from(signature, "base64url"));
  return genuine ? { user: app.bot, app, isJwt: true } : undefined;
}
