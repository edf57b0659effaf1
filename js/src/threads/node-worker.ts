import './node-scope.ts';
import './worker.ts';
