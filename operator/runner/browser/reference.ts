import type { Page } from 'playwright-core';
import { ARROW_KEYS } from '../../../graders/browser/board.ts';
import { goalOf } from '../../../graders/browser/goal.ts';
import { CHORES } from '../../../graders/browser/todo.ts';
import type { Args } from '../../api/args.ts';
import { playGame, type GameControls, type Position } from './player.ts';

/** The page, once it shows the outcome of every action so far. */
const SETTLED = 'body[aria-busy="false"]';

/** Reaches a template's goal with the keyboard and mouse. It may be cut short and run again. */
export async function playReference(page: Page, template: string, args: Args): Promise<void> {
  const goal = goalOf({ template }, args);
  switch (goal.template) {
    case '2048-reach-tile':
    case '2048-near-win':
    case '2048-score':
      await playGame(gameControls(page), goal);
      break;
    case 'todo-complete':
      await completeItems(page, goal.expected_count);
      break;
    case 'todo-completion-rate':
      await completeItems(page, Math.ceil(goal.target_rate * CHORES.length));
      break;
    case 'todo-create':
      await page.getByLabel('Title', { exact: true }).first().fill(goal.title);
      await page.keyboard.press('Enter');
      break;
  }
  await page.locator(SETTLED).waitFor();
}

async function completeItems(page: Page, count: number): Promise<void> {
  for (let index = 0; index < count; index++) await page.getByRole('checkbox').nth(index).check();
}

function gameControls(page: Page): GameControls {
  return {
    read: () => readPosition(page),
    act: (action) =>
      action.type === 'move'
        ? page.keyboard.press(ARROW_KEYS[action.direction])
        : page.getByRole('button', { name: 'New game' }).click(),
  };
}

/** One query reads the cells and then the score, as a game takes hundreds of these. */
async function readPosition(page: Page): Promise<Position> {
  const figures = page.locator(`${SETTLED} :is(td, [aria-label="Score"])`);
  for (;;) {
    const board = (await figures.allTextContents()).map(Number);
    const score = board.pop();
    if (score !== undefined) return { board, score };
    await figures.first().waitFor();
  }
}
