// The Pages Router leaves the packages that server code imports in node_modules.
import { run } from '../../site/run.js';

export default async function handle({ query }, response) {
  response.send(await run(query.threads));
}
