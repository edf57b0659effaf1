// Loads the rest of the page, and is small so that it arrives when that does not. Only a script can
// offer a retry that keeps the address: a link to the page itself drops the fragment.
import { find } from './shared/dom.ts';
import { reportLoad } from './shared/loading.ts';

const page = { reload: () => location.reload() };

find(document, '#unstarted').remove();
reportLoad(page, 'loading');
import('./router.ts')
  .then(({ startRouting }) => {
    startRouting();
    reportLoad(page, 'loaded');
  })
  .catch((error) => {
    reportLoad(page, 'failed');
    reportError(error);
  });
