import {
  buildClientSchema,
  type DocumentNode,
  defaultFieldResolver,
  executeSync,
  type GraphQLError,
  type GraphQLFieldResolver,
  parse,
  validate,
} from "graphql";
import { type Answer, jsonAnswer } from "../../exchange.ts";
import { lackedFor, refusalFor, shownNodes } from "../grants.ts";
import { once, readPublished } from "../published.ts";
import { type Context, FieldFault, forbidden } from "./common.ts";
import { rootNode } from "./root.ts";

const schema = once(() => {
  const published = readPublished("@octokit/graphql-schema", "schema.json");
  return buildClientSchema(published.data ?? published, { assumeValid: true });
});

const documents = new Map<string, DocumentNode>();

function validated(query: string): DocumentNode {
  const known = documents.get(query);
  if (known) return known;
  const document = parse(query);
  const [problem] = validate(schema(), document);
  if (problem) throw problem;
  documents.set(query, document);
  return document;
}

const fieldResolver: GraphQLFieldResolver<object, Context> = (node, given, context, info) => {
  const field = `${info.parentType.name}.${info.fieldName}`;
  if (context.world.forbidden.has(field)) throw forbidden();
  if (lackedFor(context, field, info.parentType.name === "Mutation"))
    throw new FieldFault("FORBIDDEN", refusalFor(context));
  if (!(info.fieldName in node)) throw new Error(`the fake does not serve ${field}`);
  return shownNodes(context, field, defaultFieldResolver(node, given, context, info));
};

function errorJson(error: GraphQLError) {
  if (!(error.originalError instanceof FieldFault)) throw error;
  return { type: error.originalError.type, path: error.path, message: error.message };
}

type GraphqlRequest = { query: string; variables?: Record<string, unknown> };

/** Executes on GitHub's schema. Throws if the query, or what the fake answers, does not fit it. */
export function serveGraphql(
  context: Context,
  { query, variables }: GraphqlRequest,
  enterprise: boolean,
): Answer {
  const unknown = [...context.world.unknownFields, ...(enterprise ? ["stackEntry"] : [])];
  const lacked = unknown.filter((field) => query.includes(field));
  if (lacked.length > 0) {
    const messages = lacked.map((field) => `Field '${field}' doesn't exist on type 'PullRequest'`);
    return jsonAnswer({ errors: messages.map((message) => ({ message })) });
  }
  const { data, errors } = executeSync({
    schema: schema(),
    document: validated(query),
    rootValue: rootNode(context),
    contextValue: context,
    variableValues: variables,
    fieldResolver,
  });
  return jsonAnswer({ data, errors: errors?.map(errorJson) });
}
