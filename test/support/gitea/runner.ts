import type { Api } from "./api.ts";

/** Speaks the protocol of an Actions runner for one repository, and runs nothing. */
export async function registerRunner(url: string, owner: Api, slug: string) {
  const headers: Record<string, string> = { "content-type": "application/json" };
  async function call(method: string, body: unknown) {
    const address = `${url}/api/actions/runner.v1.RunnerService/${method}`;
    const response = await fetch(address, { method: "POST", headers, body: JSON.stringify(body) });
    if (!response.ok) throw new Error(`${method}: ${response.status} ${await response.text()}`);
    return JSON.parse(await response.text());
  }
  const { token } = await owner.call("POST", `/repos/${slug}/actions/runners/registration-token`);
  const { runner } = await call("Register", { name: "test", token, labels: ["test"] });
  Object.assign(headers, { "x-runner-uuid": runner.uuid, "x-runner-token": runner.token });
  return {
    /** Takes the next job, if one waits, and ends it. */
    async finishNext(result: "SUCCESS" | "FAILURE"): Promise<boolean> {
      const { task } = await call("FetchTask", {});
      if (task) await call("UpdateTask", { state: { id: task.id, result: `RESULT_${result}` } });
      return task !== undefined;
    },
  };
}
