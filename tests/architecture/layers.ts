// Reads the core's source, and lists what breaks the rules in docs/architecture.md.

/** Each may import only from itself and from those before it. */
export const LAYERS = [
  "kernel",
  "contract",
  "team",
  "record",
  "sources",
  "views",
  "runs",
  "custody",
];
/** These layers are one concept each. In the others, each folder is a concept. */
const UNDIVIDED = ["kernel", "contract"];
/** The trail crate creates these, and the kernel alone may name them. */
const TRAIL_TABLES = ["events", "state"];

/** Rust source by its path below `src/`, such as `team/peers/mod.rs`. */
export type Sources = Record<string, string>;

/** `team/peers` for a path or an import below it. Null for what belongs to no concept. */
function conceptOf([layer, name]: string[]) {
  if (UNDIVIDED.includes(layer)) return layer;
  const isConcept = LAYERS.includes(layer) && name !== undefined && name !== "mod.rs";
  return isConcept ? `${layer}/${name.replace(/\.rs$/, "")}` : null;
}

const rankOf = (concept: string) => LAYERS.indexOf(concept.split("/")[0]);

const TOKEN = /\/\/.*|r(#+)"[^]*?"\1|"(?:\\[^]|[^"\\])*"|'(?:\\.|[^'\\])'/g;

/** A file's code without comments and literals, and its strings. */
function split(source: string) {
  const strings: string[] = [];
  const code = source.replace(TOKEN, (token) => {
    if (token.startsWith('"') || token.startsWith("r")) strings.push(token);
    return " ";
  });
  return { code, strings };
}

/** `a::{b, c::{self, d}}` gives `a::b`, `a::c::self` and `a::c::d`. */
function expand(tree: string): string[] {
  const innermost = /([\w:]*)\{([^{}]*)\}/;
  while (innermost.test(tree)) {
    tree = tree.replace(innermost, (_, prefix, list) =>
      list
        .split(",")
        .filter(Boolean)
        .map((item) => prefix + item)
        .join(","),
    );
  }
  return tree.split(",");
}

/** The paths inside the crate that a file names, from the crate's root. */
function importsOf(path: string, code: string) {
  const named: string[] = [];
  const rest = code.replace(/\buse\s+([^;]+);/g, (_, tree) => {
    named.push(...expand(tree.replace(/\s+as\s+\w+|\s/g, "")));
    return "";
  });
  named.push(...(rest.match(/\b(crate|super)(::\w+)+/g) ?? []));

  const module = path.replace(/(\/mod)?\.rs$/, "").split("/");
  const paths: string[][] = [];
  for (const name of named) {
    const parts = name.split("::");
    const ups = parts.findIndex((part) => part !== "super");
    if (parts[0] === "crate") paths.push(parts.slice(1));
    else if (ups > 0) paths.push([...module.slice(0, -ups), ...parts.slice(ups)]);
  }
  return paths;
}

function conceptFiles(sources: Sources) {
  return Object.entries(sources).flatMap(([path, source]) => {
    const concept = conceptOf(path.split("/"));
    if (concept === null) return [];
    // An inline test module's `super` is the file itself.
    const [own, tests = ""] = source.split(/^mod tests \{/m);
    return [{ path, concept, ...split(own + tests.replaceAll("use super::", "use self::")) }];
  });
}

export function upwardImports(sources: Sources) {
  const faults = new Set<string>();
  for (const { path, concept, code } of conceptFiles(sources)) {
    for (const imported of importsOf(path, code)) {
      const target = conceptOf(imported);
      if (target === null || rankOf(target) > rankOf(concept)) {
        faults.add(`${path} imports ${target ?? imported.join("::")}`);
      }
    }
  }
  return [...faults];
}

export function cycles(sources: Sources) {
  const edges = new Map<string, Set<string>>();
  for (const { path, concept, code } of conceptFiles(sources)) {
    const targets = edges.get(concept) ?? new Set();
    for (const target of importsOf(path, code).map(conceptOf)) {
      if (target !== null && target !== concept) targets.add(target);
    }
    edges.set(concept, targets);
  }
  const found: string[] = [];
  const finished = new Set<string>();
  const visit = (concept: string, trail: string[]) => {
    if (trail.includes(concept)) {
      found.push([...trail.slice(trail.indexOf(concept)), concept].join(" → "));
    } else if (!finished.has(concept)) {
      for (const target of edges.get(concept) ?? []) visit(target, [...trail, concept]);
      finished.add(concept);
    }
  };
  for (const concept of edges.keys()) visit(concept, []);
  return found;
}

export function foreignTables(sources: Sources) {
  const files = conceptFiles(sources);
  const owners = new Map(TRAIL_TABLES.map((table) => [table, "kernel"]));
  for (const { concept, strings } of files) {
    const created = /CREATE (?:VIRTUAL )?TABLE (?:IF NOT EXISTS )?([\w.]+)/g;
    for (const [, table] of strings.join().matchAll(created)) owners.set(table, concept);
  }
  const faults = new Set<string>();
  for (const { path, concept, strings } of files) {
    const named = /\bview\.\w+|(?<=\b(?:FROM|JOIN|INTO|UPDATE|TABLE)\s+)(?!view\.)\w+/g;
    for (const table of strings.join().match(named) ?? []) {
      const owner = owners.get(table) ?? concept;
      if (owner !== concept) faults.add(`${path} names ${table}, which belongs to ${owner}`);
    }
  }
  return [...faults];
}

/** SQL that would change its meaning if a column were added or moved. */
export function unnamedColumns(sources: Sources) {
  const unnamed = /SELECT\s+\*|\bINTO\s+[\w.]+\s+(?:VALUES|SELECT)/g;
  return conceptFiles(sources).flatMap(({ path, strings }) =>
    (strings.join().match(unnamed) ?? []).map((sql) => `${path}: ${sql}`),
  );
}

export function unexplainedModules(sources: Sources) {
  return Object.keys(sources).filter((path) => !sources[path].startsWith("//!"));
}
