import { dirname, join, parse } from 'node:path/posix';
import type { Files } from '../../../operator/api/submission.ts';
import { SOURCES } from '../steps.ts';
import { outlineOf, type Outline } from './outline.ts';

export interface BuildPlan {
  /** In the order that the compiler needs. Empty if no file declares the top module. */
  files: string[];
  includeFolders: string[];
}

interface Source extends Outline {
  path: string;
}

/**
 * Picks the files that `top` depends on, so that a leftover testbench or backup cannot break the
 * build, and puts packages and macros before their users.
 */
export function planBuild(files: Files, top: string): BuildPlan {
  // Shallow paths first, so that a copy in backup/ never stands in for the real file.
  const paths = [...files.keys()].sort().sort((a, b) => a.split('/').length - b.split('/').length);
  const includeFolders = [...new Set([SOURCES, ...paths.map(dirname)])];
  const sourceAt = lazySources(files);
  const sourcesMatching = (pattern: RegExp): Source[] =>
    paths.filter((path) => pattern.test(path)).flatMap((path) => sourceAt(path) ?? []);
  const includesOf = ({ path, includes }: Source): Source[] =>
    [...includes].flatMap((name) => {
      const folder = [dirname(path), '.', ...includeFolders].find((each) => files.has(join(each, name)));
      return folder === undefined ? [] : (sourceAt(join(folder, name)) ?? []);
    });

  const units = sourcesMatching(/\.s?v$/);
  const declarers = declarersByName(units);
  const topFile = declarers.get(top);
  if (!topFile) return { files: [], includeFolders };

  // Files of bare declarations and directives act on what follows without being named by it.
  const fragments = new Set(sourcesMatching(/\.s?vh?$/).flatMap(includesOf));
  const preludes = units.filter(
    (unit) => unit.modules.size + unit.packages.size === 0 && !fragments.has(unit),
  );

  const ordered = dependencyOrder([...preludes, topFile], declarers, includesOf);
  const included = new Set(ordered.flatMap(includesOf));
  return { files: ordered.filter((source) => !included.has(source)).map(({ path }) => path), includeFolders };
}

/** Outlines a file when it is first wanted, so that a leftover waveform costs nothing. */
function lazySources(files: Files): (path: string) => Source | undefined {
  const sources = new Map<string, Source>();
  return (path) => {
    const content = files.get(path);
    if (content && !sources.has(path)) sources.set(path, { path, ...outlineOf(content.toString('latin1')) });
    return sources.get(path);
  };
}

function namesIn({ modules, packages, macros }: Source): string[] {
  return [...modules, ...packages, ...macros];
}

/** Where several files declare a name, the one that is named after it wins, or else the first. */
function declarersByName(units: readonly Source[]): Map<string, Source> {
  const declarers = new Map<string, Source>();
  for (const unit of units) {
    const stem = parse(unit.path).name;
    for (const name of namesIn(unit)) {
      const rival = declarers.get(name);
      if (!rival || (stem === name && parse(rival.path).name !== name)) declarers.set(name, unit);
    }
  }
  return declarers;
}

function dependencyOrder(
  roots: readonly Source[],
  declarers: ReadonlyMap<string, Source>,
  includesOf: (source: Source) => Source[],
): Source[] {
  const queue = new Set(roots);
  const visited = new Set<Source>();
  const declared = new Set<string>();
  const ordered: Source[] = [];

  const visit = (source: Source): void => {
    if (visited.has(source)) return;
    visited.add(source);
    for (const name of namesIn(source)) declared.add(name);
    includesOf(source).forEach(visit);
    for (const name of source.mentions) {
      const declarer = declared.has(name) ? undefined : declarers.get(name);
      // A module may come after its user, and then sees its user's macros and timescale.
      if (declarer?.modules.has(name)) {
        if (source.instances.has(name)) queue.add(declarer);
      } else if (declarer) visit(declarer);
    }
    ordered.push(source);
  };
  for (const source of queue) visit(source);
  return ordered;
}
