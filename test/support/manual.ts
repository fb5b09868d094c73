// The manual, as its tests read it.
import { globSync, readFileSync } from 'node:fs';
import { marked, type Token } from 'marked';

export const PAGES = globSync(['*.md', 'docs/**/*.md', 'examples/**/*.md']).sort();

/** At every depth, in the page's order. */
export function tokensIn(page: string) {
  const tokens: Token[] = [];
  void marked.walkTokens(marked.lexer(readFileSync(page, 'utf8')), (token) => void tokens.push(token));
  return tokens;
}

/** The code blocks of one language, in the whole page or under one of its second-level headings. */
export function blocksIn(page: string, language: string, section?: string) {
  let current: string | undefined;
  return tokensIn(page).flatMap((token) => {
    if (token.type === 'heading' && token.depth === 2) current = token.text;
    const isWanted = token.type === 'code' && token.lang === language && (!section || section === current);
    return isWanted ? [`${token.text}\n`] : [];
  });
}
