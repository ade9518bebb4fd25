// The back end in use. `scripts/site.sh` puts `wasm.js` in the place of `server.js`.

export { ask } from "./server.js";
