/** What a source file offers and needs. It is a lexical guess, so nothing safety-related rests on it. */
export interface Outline {
  /** Modules, and the interfaces and primitives that are instantiated like them. */
  modules: Set<string>;
  packages: Set<string>;
  /** Each with its backtick. */
  macros: Set<string>;
  includes: Set<string>;
  /** Every identifier and macro that it uses. */
  mentions: Set<string>;
  /** The mentions that could be instances, since no operator or separator follows them. */
  instances: Set<string>;
}

// A comment, a string or a word. None needs its closing mark, so matching never backtracks.
const TOKEN = /\/\/.*|\/\*[^]*?(?:\*\/|$)|"(?:[^"\\\n]|\\.){0,4096}"?|`?[\w$]+/g;
const AFTER_SIGNAL = /\s*[-+*%&|^!=<>?:,;)[\]}]/y;
const MODULE_KEYWORDS = new Set(['module', 'macromodule', 'interface', 'primitive']);
const LIFETIMES = new Set(['automatic', 'static']);

export function outlineOf(source: string): Outline {
  const outline: Outline = {
    modules: new Set(),
    packages: new Set(),
    macros: new Set(),
    includes: new Set(),
    mentions: new Set(),
    instances: new Set(),
  };
  let previous = '';
  for (const { 0: token, index } of source.matchAll(TOKEN)) {
    if (token.startsWith('/') || LIFETIMES.has(token)) continue;
    if (token.startsWith('"')) {
      if (previous === '`include') outline.includes.add(token.slice(1, -1));
    } else if (MODULE_KEYWORDS.has(previous)) outline.modules.add(token);
    else if (previous === 'package') outline.packages.add(token);
    else if (previous === '`define') outline.macros.add(`\`${token}`);
    else {
      outline.mentions.add(token);
      AFTER_SIGNAL.lastIndex = index + token.length;
      if (!AFTER_SIGNAL.test(source)) outline.instances.add(token);
    }
    previous = token;
  }
  return outline;
}
