// Installs whatever `npm test` needs and the machine lacks.
import { provide } from './lib/prerequisites.mjs';
import { installPackages } from './lib/process.mjs';
import { NEWEST_NODE, emscriptenEnvironment, nodeEnvironment } from './lib/toolchain.mjs';

installPackages();
provide();
emscriptenEnvironment();
// Now, so that Jest's workers do not race to install it.
nodeEnvironment(NEWEST_NODE);
