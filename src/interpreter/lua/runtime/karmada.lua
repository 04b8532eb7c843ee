-- Karmada's dialect: the globals that a script sees, and the helpers that translate.ts calls.
local check = import("check")
local modules = import("modules")
local numbers = import("numbers")
local key_order = import("key_order")

local MAX_CALL_DEPTH = 256
-- The frames of boot.lua, of the helper that counts, and of getinfo itself.
local OWN_FRAMES = 5

local globals = import("base")
globals._G = globals
globals.math = import("math")
globals.os = import("os")
globals.string = import("string")
globals.table = import("table")
globals.print = modules.printer(globals.tostring)
modules.install(globals, key_order.adopt)

local function disable(library, prefix, names)
  for name in string.gmatch(names, "%S+") do
    library[name] = function() check.fail(prefix .. name .. " is disabled in Karmada") end
  end
end
disable(globals.string, "string.", "dump gsub rep")
disable(globals.package, "package.", "loadlib")
disable(globals, "", [[
  collectgarbage dofile getfenv getmetatable load loadfile loadstring module newproxy
  rawequal rawget rawset setfenv setmetatable _printregs
]])

local string_behaviour = getmetatable("")
string_behaviour.__index = globals.string
numbers.add_string_arithmetic(string_behaviour)

local dialect = { globals = globals, adopt = key_order.adopt }
local helpers = { record = key_order.record, map = key_order.map }
local getinfo = debug.getinfo

local function describe(value, name)
  return "a " .. type(value) .. " value" .. (name and " (" .. name .. ")" or "")
end

function helpers.enter()
  if getinfo(MAX_CALL_DEPTH + OWN_FRAMES, "") then check.fail("stack overflow") end
end

function helpers.text(value, name)
  if type(value) == "string" then return value end
  if type(value) == "number" then return numbers.text(value) end
  check.fail("attempt to concatenate " .. describe(value, name))
end

function helpers.length(value, name)
  if type(value) == "table" then return key_order.length(value) + 0.0 end
  if type(value) == "string" then return #value + 0.0 end
  check.fail("attempt to get the length of " .. describe(value, name))
end

function helpers.bound(value, name)
  if type(value) == "number" then return value end
  check.fail("'for' needs numbers, and got " .. describe(value, name))
end

-- Lua 5.4 refuses a step of zero; Karmada treats it as going down, for ever.
function helpers.step(value, name)
  return helpers.bound(value, name) == 0 and -5e-324 or value
end

function helpers.varargs(...)
  local values = key_order.list({ ... })
  values.n = select("#", ...) + 0.0
  return values
end

function helpers.pass(...) return ... end

function helpers.returning(line) dialect.returned_at = line end

local reached = {}

function helpers.reached(offset)
  if not reached[offset] then host.reached(offset) end
  reached[offset] = true
end

function dialect.start(chunk) chunk(helpers)() end

return dialect
