// Emscripten's version leaves an Atomics.waitAsync pending for good, which keeps the module and its
// heap alive after the runtime is disposed. Without one, a thread is told of its mail by a message.
/* global addToLibrary */
// eslint-disable-next-line no-unused-vars -- Emscripten needs the parameter of its signature.
addToLibrary({ _emscripten_thread_mailbox_await: (thread) => {} });
