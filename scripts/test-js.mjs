// Runs Jest on the package as it was last built.
//   npm run test:js -- [path patterns and Jest options]     tests/js by default
import { installPackages, run } from './lib/process.mjs';

const args = process.argv.slice(2);
const VALUED = /^(-t|-w|--testNamePattern|--maxWorkers|--outputFile)$/;
const isPath = (arg, i) => !arg.startsWith('-') && !VALUED.test(args[i - 1]);
const paths = args.some(isPath) ? [] : ['tests/js'];
const esModules = ['--experimental-vm-modules', '--no-warnings'];

installPackages();
run(process.execPath, [...esModules, 'node_modules/jest/bin/jest.js', ...paths, ...args]);
