// The import through which an operator of op.define reaches the wrapper, which sets `host`.
/* global addToLibrary, Module */
addToLibrary({ oplane_call_host: (ticket, addresses) => Module['host'](ticket, addresses) });
