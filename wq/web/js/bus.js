// The server's events, and the client's own: connected, disconnected, logged_in, logged_out, friends, language, screen.

const bus = new EventTarget();

export const emit = (type, detail) => bus.dispatchEvent(new CustomEvent(type, { detail }));
export const on = (type, handler, signal) => bus.addEventListener(type, event => handler(event.detail), { signal });
