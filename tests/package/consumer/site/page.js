// Shows the report in an <output>. The query may hold `threads=2` and `worker`.
import { run } from './run.js';

function runInWorker(threads) {
  const worker = new Worker(new URL('./worker.js', import.meta.url), { type: 'module' });
  worker.postMessage(threads);
  return new Promise((resolve) => {
    worker.onmessage = ({ data }) => resolve(data);
    worker.onerror = ({ message }) => resolve(JSON.stringify({ workerError: message ?? true }));
  });
}

const query = new URLSearchParams(location.search);
(query.has('worker') ? runInWorker : run)(query.get('threads') ?? 1).then((report) => {
  document.body.appendChild(document.createElement('output')).textContent = report;
});
