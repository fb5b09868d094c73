// Writes the files that follow from the schemas, and the built-in Tasks' inputs. With --check, it fails if any of them is stale.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { stringify } from 'yaml';
import { crdOf, KINDS } from '../operator/api/crds.ts';
import { grafanaDashboard } from './generate/grafana.ts';
import { auditInputs } from './generate/inputs/audit.ts';
import { incidentReviewInputs } from './generate/inputs/incident-review.ts';
import { pathologyInputs } from './generate/inputs/pathology.ts';
import { supplierMemoInputs } from './generate/inputs/supplier-memo.ts';
import { cliReference } from './generate/reference/cli.ts';
import { crdReference } from './generate/reference/crds.ts';
import { httpReference } from './generate/reference/http.ts';
import { valuesReference } from './generate/reference/values.ts';
import { valuesJsonSchema } from './generate/values.ts';

const HEADER = '# Written by `make generate` from operator/api.\n';

const files = new Map<string, string | Buffer>([
  ...KINDS.map(crdOf).map(
    (crd) =>
      [`crds/${crd.metadata.name}.yaml`, HEADER + stringify(crd, { aliasDuplicateObjects: false })] as const,
  ),
  ['charts/rollyard/values.schema.json', `${JSON.stringify(valuesJsonSchema(), undefined, 2)}\n`],
  ['charts/rollyard/files/grafana.json', `${JSON.stringify(grafanaDashboard(), undefined, 2)}\n`],
  ['docs/reference/cli.md', cliReference()],
  ['docs/reference/crds.md', crdReference()],
  ['docs/reference/http.md', await httpReference()],
  ['docs/reference/values.md', valuesReference()],
  ...(await auditInputs()),
  ...(await incidentReviewInputs()),
  ...(await pathologyInputs()),
  ...(await supplierMemoInputs()),
]);

for (const [path, content] of files) {
  if (existsSync(path) && readFileSync(path).equals(Buffer.from(content))) continue;
  if (process.argv.includes('--check')) {
    console.error(`${path} is stale. Run \`make generate\`.`);
    process.exitCode = 1;
  } else {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, content);
  }
}
