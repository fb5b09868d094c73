// The stock clients that tests point at Rollouts.
import { main } from './lib/main.ts';
import { installPackages } from './lib/packages.ts';

const CLIENTS = {
  chromium: 'chromium',
  'openssh-client': 'ssh',
  rsync: 'rsync',
  'tigervnc-viewer': 'xtigervncviewer',
  xdotool: 'xdotool',
  xvfb: 'Xvfb',
};

await main(() =>
  installPackages(
    CLIENTS,
    (missing) => `The tests need more programs: sudo apt-get install ${missing.join(' ')}`,
  ),
);
