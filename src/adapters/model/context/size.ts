import type { ContextSize } from "../port.ts";
import { lookUpPrice } from "../price-library.ts";
import { type Server, servedContextSize } from "./served-size.ts";

/** `isOperators`: the address is not the provider's own, so the server there may have any size. */
export async function contextSizeOf(
  provider: string,
  server: Server,
  isOperators: boolean,
): Promise<ContextSize | undefined> {
  const served = isOperators && (await servedContextSize(server));
  if (served) return { tokens: served, source: "its server" };
  const listed = lookUpPrice(provider, server.model, server.baseUrl)?.contextWindow;
  return listed ? { tokens: listed, source: "the price list" } : undefined;
}
