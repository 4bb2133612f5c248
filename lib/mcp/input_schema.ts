// Chat servers refuse a whole request for one tool whose schema is not a plain object at its root.
import { isObject, type JsonObject } from "../base/json.ts";
import { objectsIn } from "./messages.ts";

const MAX_DEPTH = 4;

interface Fields {
  properties: [name: string, schema: unknown][];
  required: string[];
}

/** Folds a root `anyOf`, `oneOf`, `allOf` or `$ref` into one object. It may allow more; the server still validates. */
export function objectSchema(schema: JsonObject): JsonObject {
  const { $schema: _1, not: _2, enum: _3, if: _4, then: _5, else: _6, required: _7, ...kept } = schema;
  const { anyOf, oneOf, allOf: _8, $ref: _9, ...rest } = kept;
  const { properties, required } = fieldsOf(schema, schema, 0);
  const choices = objectsIn(anyOf ?? oneOf).map((branch) => fieldsOf(branch, schema, 1).required.join(" and "));
  const hint = choices.length > 1 && choices.every(Boolean) && `Give ${choices.join(", or ")}.`;
  return {
    ...rest,
    ...hint && { description: [rest.description, hint].filter(Boolean).join(" ") },
    type: "object",
    properties: merged(properties),
    ...required.length > 0 && { required },
  };
}

function fieldsOf(schema: JsonObject, root: JsonObject, depth: number): Fields {
  const inner = (list: unknown): Fields[] =>
    depth < MAX_DEPTH ? objectsIn(list).map((branch) => fieldsOf(branch, root, depth + 1)) : [];
  const own = {
    properties: Object.entries(isObject(schema.properties) ? schema.properties : {}),
    required: Array.isArray(schema.required) ? schema.required.filter((name) => typeof name === "string") : [],
  };
  const all = [own, ...inner([definitionAt(schema.$ref, root)]), ...inner(schema.allOf)];
  const either = [...inner(schema.anyOf), ...inner(schema.oneOf)];
  const common = either[0]?.required.filter((name) => either.every(({ required }) => required.includes(name))) ?? [];
  return {
    properties: [...all, ...either].flatMap(({ properties }) => properties),
    required: [...new Set([...all.flatMap(({ required }) => required), ...common])],
  };
}

function definitionAt(reference: unknown, root: JsonObject): unknown {
  if (typeof reference !== "string" || !reference.startsWith("#/")) return undefined;
  return reference.split("/").slice(1).reduce<unknown>((node, key) => isObject(node) ? node[key] : undefined, root);
}

/** A property that the branches define differently may be any of those. */
function merged(properties: Fields["properties"]): JsonObject {
  const forms = new Map<string, Map<string, unknown>>();
  for (const [name, schema] of properties) {
    forms.set(name, (forms.get(name) ?? new Map()).set(JSON.stringify(schema), schema));
  }
  return Object.fromEntries([...forms].map(([name, distinct]) => {
    const anyOf = [...distinct.values()];
    return [name, anyOf.length === 1 ? anyOf[0] : { anyOf }];
  }));
}
