// The largest inputs that are accepted, and what one Lua call may use.
export const MIB = 1024 * 1024;

export const MAX_MANIFEST_BYTES = 32 * MIB;
export const MAX_FLEET_BYTES = 400 * MIB;
export const MAX_NESTING = 500;

export const MAX_LUA_MILLISECONDS = 1000;
export const MAX_LUA_BYTES = 256 * MIB;
