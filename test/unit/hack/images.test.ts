import { describe, expect, test } from '@jest/globals';
import { inputsOf } from '../../../hack/images/inputs.ts';

describe("an image's inputs", () => {
  const dockerfile = `
FROM node:24 AS node
FROM debian:13 AS tools
COPY --chmod=755 one.sh \\
  two.sh /bin/
FROM tools AS env
ADD ["with space", "/opt/"]
FROM tools AS sandbox
COPY --from=node /usr/local/ /usr/local/
COPY --from=busybox:1 /bin/sh /bin/
COPY dist/ /opt/
`;

  test.each([
    ['env', ['with space', 'one.sh', 'two.sh'], ['debian:13']],
    ['sandbox', ['dist/', 'one.sh', 'two.sh'], ['busybox:1', 'debian:13', 'node:24']],
    [undefined, ['dist/', 'one.sh', 'two.sh'], ['busybox:1', 'debian:13', 'node:24']],
  ])('target %s depends on the stages it uses and no others', (target, files, baseImages) => {
    expect(inputsOf(dockerfile, target)).toMatchObject({ files, baseImages });
  });

  test('an edit counts only for the targets that use its stage', () => {
    const edited = `${dockerfile}USER 1002\n`;
    expect(inputsOf(edited, 'env')).toEqual(inputsOf(dockerfile, 'env'));
    expect(inputsOf(edited, 'sandbox')).not.toEqual(inputsOf(dockerfile, 'sandbox'));
  });

  test('scratch is no base image', () => {
    expect(inputsOf('FROM scratch').baseImages).toEqual([]);
  });

  test('an unknown target is named', () => {
    expect(() => inputsOf(dockerfile, 'web')).toThrow('no stage "web"');
  });
});
