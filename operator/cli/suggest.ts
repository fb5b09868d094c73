import leven from 'leven';

const MAX_SUGGESTIONS = 3;
/** A shorter word is a part of too many names. */
const MIN_PART_LENGTH = 3;

/** The names that a word is fewest slips away from, or else those that it is a part of. */
export function nearest(word: string, names: readonly string[]): string[] {
  const typed = word.toLowerCase();
  const slips = names.map((name) => leven(typed, name));
  const fewest = slips.reduce((least, count) => Math.min(least, count), Math.ceil(typed.length / 4));
  const close = names.filter((_, index) => slips[index] === fewest);
  const wholes = names.filter((name) => typed.length >= MIN_PART_LENGTH && name.includes(typed));
  return (close.length > 0 ? close : wholes).slice(0, MAX_SUGGESTIONS);
}
