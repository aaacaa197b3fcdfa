// For the HTTP server.
export { type Access, accessOf } from "./access.ts";
export { failure } from "./envelope.ts";
export { hasBeenTried } from "./mirror/state.ts";
export { defaultOfConnection, forgetConnection, setDefaultOfConnection } from "./registry/connections.ts";
export { openRegistry, type Registry } from "./registry/database.ts";
export { type ApiKey, findKey, isInScope } from "./registry/keys.ts";
export { listRegistrations } from "./registry/registrations.ts";
