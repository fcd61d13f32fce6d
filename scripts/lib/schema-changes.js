// Finds the changes between two sets of JSON Schemas that would break a user's program.
//
// Users write requests, so a request may accept more than it did, and never less. Users read
// receipts, so a receipt may gain fields and enum values, and never a type or a gap.
// Bounds such as `minimum` are not compared.

/** Both arguments map file names to schemas. Returns one line for each break. */
export function breakingChanges(released, current) {
  const breaks = [];
  for (const [file, schema] of released) {
    if (!current.has(file)) {
      breaks.push(`${file}: was removed`);
      continue;
    }
    const context = {
      oldRoot: schema,
      newRoot: current.get(file),
      // Requests and the persona manifest are all that users write.
      isInput: !file.endsWith(".receipt.json") && file !== "error.json",
      ancestors: [],
    };
    for (const line of compare(context.oldRoot, context.newRoot, "$", context)) {
      breaks.push(`${file}: ${line}`);
    }
  }
  return breaks;
}

const ALL_TYPES = ["null", "boolean", "number", "string", "array", "object"];

/** Keywords that change what a schema allows, in ways that this comparison would overlook. */
const UNSUPPORTED = ["allOf", "not", "if", "prefixItems", "patternProperties"];

/**
 * Flattens references, unions and lists of types into the forms that a value can take.
 * Each form has one `type`, and the `schema` that says the rest.
 */
function formsOf(schema, root) {
  if (schema === false) return [];
  if (schema === true) return formsOf({}, root);
  const unsupported = UNSUPPORTED.find((keyword) => keyword in schema);
  if (unsupported) throw new Error(`the comparison does not know the keyword ${unsupported}`);

  const { $ref, oneOf, anyOf, ...own } = schema;
  const branches = $ref ? [resolve($ref, root)] : (oneOf ?? anyOf);
  if (!branches) {
    return [schema.type ?? ALL_TYPES].flat().map((type) => ({ type, schema }));
  }
  const forms = branches.flatMap((branch) => formsOf(branch, root));
  if (!own.properties) return forms;
  // A flattened Rust enum has fields beside its branches, and they belong to each branch.
  return forms.map(({ type, schema: branch }) => {
    const properties = { ...own.properties, ...branch.properties };
    const required = [...(own.required ?? []), ...(branch.required ?? [])];
    return { type, schema: { ...branch, properties, required } };
  });
}

function resolve(reference, root) {
  const target = reference === "#" ? root : root.$defs?.[reference.replace("#/$defs/", "")];
  if (target === undefined) throw new Error(`the reference ${reference} leads nowhere`);
  return target;
}

function compare(oldSchema, newSchema, path, outer) {
  // A recursive type comes back to a pair that is being compared already.
  const pair = JSON.stringify([oldSchema.$ref ?? oldSchema, newSchema.$ref ?? newSchema]);
  if (outer.ancestors.includes(pair)) return [];
  const context = { ...outer, ancestors: [...outer.ancestors, pair] };
  const oldForms = formsOf(oldSchema, context.oldRoot);
  const newForms = formsOf(newSchema, context.newRoot);

  const retyped = compareTypes(oldForms, newForms, context.isInput);
  if (retyped) return [`${path} ${retyped}`];

  const breaks = [];
  for (const form of oldForms) {
    const candidates = newForms.filter((candidate) => candidate.type === form.type);
    if (candidates.length === 0) continue;
    if (form.type === "object" || form.type === "array") {
      breaks.push(...compareWithClosest(form, candidates, path, context));
    } else if (form.type !== "null") {
      breaks.push(...compareScalar(form.schema, candidates, path, context.isInput));
    }
  }
  return breaks;
}

/** Says how the types changed for the worse, if they did. */
function compareTypes(oldForms, newForms, isInput) {
  const oldTypes = [...new Set(oldForms.map((form) => form.type))];
  const newTypes = [...new Set(newForms.map((form) => form.type))];
  const change = `was ${oldTypes.join(" or ")}, and is now ${newTypes.join(" or ") || "nothing"}`;
  if (isInput) {
    return oldTypes.every((type) => includesType(newTypes, type)) ? undefined : change;
  }
  const gained = newTypes.some((type) => !includesType(oldTypes, type));
  // A receipt that stops giving null surprises nobody.
  const lost = oldTypes.some((type) => type !== "null" && !includesType(newTypes, type));
  return gained || lost ? change : undefined;
}

function includesType(types, type) {
  return types.includes(type) || (type === "integer" && types.includes("number"));
}

/** The values that a schema lists, or undefined if it takes any of its type. */
function valuesOf(schema) {
  return "const" in schema ? [schema.const] : schema.enum;
}

function compareScalar(old, candidates, path, isInput) {
  const open = candidates.find((form) => !valuesOf(form.schema))?.schema;
  const oldValues = valuesOf(old);
  if (oldValues) {
    if (open) return [];
    const newValues = candidates.flatMap((form) => valuesOf(form.schema));
    const lost = oldValues.filter((value) => value !== null && !newValues.includes(value));
    return lost.map((value) => `${path} lost the value ${JSON.stringify(value)}`);
  }
  if (!open) return isInput ? [`${path} now takes only listed values`] : [];
  // A number's format is only its width in Rust. A string's says how to parse it.
  const formatMatters = isInput ? open.format : old.format;
  if ([old.type].flat().includes("string") && formatMatters && old.format !== open.format) {
    return [`${path} had the format ${old.format ?? "none"}, and now has ${open.format ?? "none"}`];
  }
  return [];
}

/** A variant of a union survives if any new variant keeps it. Otherwise the closest is reported. */
function compareWithClosest(form, candidates, path, context) {
  let closest;
  for (const { schema } of candidates) {
    const breaks =
      form.type === "array"
        ? compare(form.schema.items ?? true, schema.items ?? true, `${path}[]`, context)
        : compareObject(form.schema, schema, path, context);
    if (!closest || breaks.length < closest.length) closest = breaks;
  }
  return closest;
}

function compareObject(old, current, path, context) {
  const breaks = [];
  const oldRequired = old.required ?? [];
  const newRequired = current.required ?? [];
  for (const [name, field] of Object.entries(old.properties ?? {})) {
    if (!Object.hasOwn(current.properties ?? {}, name)) {
      breaks.push(`${path}.${name} was removed`);
      continue;
    }
    if (!context.isInput && oldRequired.includes(name) && !newRequired.includes(name)) {
      breaks.push(`${path}.${name} may now be absent`);
    }
    breaks.push(...compare(field, current.properties[name], `${path}.${name}`, context));
  }
  for (const name of newRequired) {
    if (context.isInput && !oldRequired.includes(name)) {
      breaks.push(`${path}.${name} is now required`);
    }
  }
  // The values of a map.
  if (old.additionalProperties) {
    const values = current.additionalProperties ?? true;
    breaks.push(...compare(old.additionalProperties, values, `${path}.*`, context));
  }
  return breaks;
}
