#!/usr/bin/env node
// An old Node would fail on the program's syntax before it ran any check there.
require('./check-node.cjs');
void import('../../dist/cli/main.js');
