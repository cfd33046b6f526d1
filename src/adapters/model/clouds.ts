import { badSetting, type Env, firstSet, setting } from "../../domain/env.ts";
import { claude, converse, gemini, responses } from "./api/dialects.ts";
import type { Provider } from "./providers.ts";
import { urlIn } from "./settings.ts";

/** Several names for one setting. */
type Variables = [string, ...string[]];

/** A region, project or resource. It goes into an address, which it must not be able to bend. */
function nameIn(env: Env, variables: Variables, example: string): string {
  const variable = firstSet(env, variables);
  if (!variable)
    throw badSetting(variables[0], "is not set, and the model needs it", `Set it, as in ${example}.`);
  const name = setting(env, variable) ?? "";
  if (/^[a-z\d][a-z\d-]*$/i.test(name)) return name;
  throw badSetting(variable, "is not a plain name", `Give the name alone, as in ${example}.`);
}

const bedrock: Provider = {
  id: "bedrock",
  cloud: {
    keyVariables: ["AWS_BEARER_TOKEN_BEDROCK"],
    credentials:
      "the AWS credentials (keys, a profile, a role or AWS_BEARER_TOKEN_BEDROCK), and their access to the model",
    baseUrl: (env) =>
      urlIn(env, "AWS_ENDPOINT_URL_BEDROCK_RUNTIME") ??
      `https://bedrock-runtime.${awsRegion(env)}.amazonaws.com`,
  },
  dialect: converse,
  async load(model, connection, { env, fetch, timeoutSeconds }) {
    const { createAmazonBedrock } = await import("@ai-sdk/amazon-bedrock");
    if (connection.apiKey) return createAmazonBedrock(connection)(model);
    const [{ defaultProvider }, { FetchHttpHandler }] = await Promise.all([
      import("@aws-sdk/credential-provider-node"),
      import("@smithy/fetch-http-handler"),
    ]);
    const region = awsRegion(env);
    // Left alone, AWS's library takes no proxy on its way to assume a role.
    const requestHandler = new FetchHttpHandler({
      customFetch: (input) => sendWith(fetch, new Request(input), timeoutSeconds),
    });
    const credentialProvider = defaultProvider({
      clientConfig: { requestHandler },
      parentClientConfig: { region },
    });
    return createAmazonBedrock({ ...connection, region, credentialProvider })(model);
  },
};

/** The library sets no time-out, and an open request keeps the process alive. */
const SIGN_IN_SECONDS = 60;

async function sendWith(send: typeof fetch, request: Request, seconds: number): Promise<Response> {
  const { url, method, headers, body } = request;
  const signal = AbortSignal.timeout(Math.ceil(1000 * Math.min(seconds, SIGN_IN_SECONDS)));
  return send(url, { method, headers: [...headers], body: body && (await request.text()), signal });
}

const awsRegion = (env: Env) => nameIn(env, ["AWS_REGION", "AWS_DEFAULT_REGION"], "us-east-1");

const isClaude = (model: string) => model.startsWith("claude");

const PROJECT: Variables = ["GOOGLE_VERTEX_PROJECT", "GOOGLE_CLOUD_PROJECT"];
const LOCATION: Variables = ["GOOGLE_VERTEX_LOCATION", "GOOGLE_CLOUD_LOCATION"];

const vertex: Provider = {
  id: "vertex",
  cloud: {
    keyVariables: ["GOOGLE_VERTEX_API_KEY"],
    credentials:
      "Google's application default credentials (or GOOGLE_VERTEX_API_KEY), and their access to the model",
    baseUrl(env, model, hasKey) {
      // A key alone has one address for all the world, so a location that is set must outweigh it.
      if (hasKey && !isClaude(model) && !firstSet(env, LOCATION))
        return "https://aiplatform.googleapis.com/v1/publishers/google";
      const project = nameIn(env, PROJECT, "my-project");
      const location = firstSet(env, LOCATION) ? nameIn(env, LOCATION, "europe-west4") : "global";
      const publisher = isClaude(model) ? "anthropic/models" : "google";
      return `https://${vertexHost(location)}/v1/projects/${project}/locations/${location}/publishers/${publisher}`;
    },
  },
  // The SDK would otherwise force a tool for the schema, which rules out thinking.
  dialect: (model) =>
    isClaude(model) ? claude(model, { structuredOutputMode: "outputFormat" }) : gemini(model),
  async load(model, connection, { env }) {
    // The SDK demands a location even when it is given the whole address. With no project, signing in searches for one.
    const project = setting(env, firstSet(env, PROJECT) ?? "") ?? "";
    const options = { ...connection, project, location: "", googleAuthOptions: { projectId: project } };
    if (!isClaude(model)) return (await import("@ai-sdk/google-vertex")).createVertex(options)(model);
    return (await import("@ai-sdk/google-vertex/anthropic")).createVertexAnthropic(options)(model);
  },
};

function vertexHost(location: string): string {
  if (location === "global") return "aiplatform.googleapis.com";
  const isMultiRegion = location === "us" || location === "eu";
  return isMultiRegion
    ? `aiplatform.${location}.rep.googleapis.com`
    : `${location}-aiplatform.googleapis.com`;
}

const azure: Provider = {
  id: "azure",
  cloud: {
    keyVariables: ["AZURE_API_KEY", "AZURE_OPENAI_API_KEY"],
    credentials: "the Microsoft Entra credentials (or AZURE_API_KEY), and their access to the resource",
    baseUrl: (env) =>
      urlIn(env, "AZURE_OPENAI_ENDPOINT") ??
      `https://${nameIn(env, ["AZURE_RESOURCE_NAME"], "my-resource")}.openai.azure.com`,
  },
  // Its owner names a deployment. One that cannot reason says so, and is asked again.
  dialect: () => responses(true),
  async load(model, { baseURL: given, apiKey, fetch }) {
    const { createAzure } = await import("@ai-sdk/azure");
    // The portal shows a resource's endpoint without the API's path.
    const { origin, pathname } = new URL(given);
    const baseURL = pathname === "/" ? `${origin}/openai/v1` : given;
    if (apiKey) return createAzure({ baseURL, apiKey, fetch })(model);
    const { DefaultAzureCredential, getBearerTokenProvider } = await import("@azure/identity");
    const scope = "https://cognitiveservices.azure.com/.default";
    const tokenProvider = getBearerTokenProvider(new DefaultAzureCredential(), scope);
    return createAzure({ baseURL, tokenProvider, fetch })(model);
  },
};

/** Never chosen by a variable alone: their credentials are often there for something else. */
export const CLOUDS = [bedrock, vertex, azure];
