import { messageOf } from '../../operator/api/errors.ts';

/** Runs a script's body. A failure prints its message alone, since the stack would not help a user. */
export async function main(body: () => Promise<void>): Promise<void> {
  try {
    await body();
  } catch (error) {
    console.error(messageOf(error));
    process.exitCode = 1;
  }
}
