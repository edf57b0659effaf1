import { createRuntime } from 'oplane';

createRuntime().then((op) => {
  const output = document.createElement('output');
  output.textContent = op
    .bitwiseOr(op.tensor(Int32Array.of(1, 2, 4)), 8)
    .toArray()
    .join();
  document.body.append(output);
});
