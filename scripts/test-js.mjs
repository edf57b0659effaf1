// Runs Jest on the package as it was last built.
//   npm run test:js -- [path patterns and Jest options]     tests/js by default
import { installPackages, run } from './lib/process.mjs';

const args = process.argv.slice(2);
const paths = args.length > 0 && !args[0].startsWith('-') ? [] : ['tests/js'];
const esModules = ['--experimental-vm-modules', '--no-warnings'];

installPackages();
run(process.execPath, [...esModules, 'node_modules/jest/bin/jest.js', ...paths, ...args]);
