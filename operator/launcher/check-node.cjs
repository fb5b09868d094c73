// Ends the process with one line if Node is too old. So it keeps to old syntax.
var wanted = require('../../package.json').engines.node.replace('>=', '');
var least = wanted.split('.').map(Number);
var actual = process.versions.node.split('.').map(Number);

if ((actual[0] - least[0] || actual[1] - least[1]) < 0) {
  console.error(
    'rollyard: Node ' + wanted + ' or newer is needed, and this is ' + process.versions.node + '.',
  );
  process.exit(1);
}
