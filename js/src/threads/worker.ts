// A worker's script. The glue sees by the worker's name that it is a thread, and starts itself.
import '#threaded-glue';

// For workers.ts, which waits for it.
postMessage('started');
