import { badSetting } from "../../../domain/env.ts";

/** From the address of GitLab's home page, or of its API. */
export function endpointsOf(address: string) {
  if (!/^https?:\/\//i.test(address) || !URL.canParse(address)) {
    const cure = "Give the address of GitLab's home page, such as https://gitlab.example.com.";
    throw badSetting("GITLAB_URL", "not an http or https address", cure);
  }
  const { origin, host, pathname } = new URL(address);
  const pathPrefix = pathname.replace(/\/+/g, "/").replace(/(\/api\/v4)?\/?$/, "");
  return { host, pathPrefix, home: origin + pathPrefix, api: `${origin}${pathPrefix}/api/v4` };
}
