-- The global functions of Karmada's dialect.
local check = import("check")
local numbers = import("numbers")
local key_order = import("key_order")

local base = { _VERSION = "Lua 5.1", _GOPHER_LUA_VERSION = "GopherLua 0.1", pcall = pcall }

-- Karmada's value stack has this many slots, and does not grow.
local STACK_SLOTS = 5120

function base.assert(condition, ...)
  if condition then return condition, ... end
  local message = ...
  check.fail(message == nil and "assertion failed!" or check.typed("string", message, 2, "assert"))
end

function base.error(...)
  local problem, level = check.present("error", ...)
  level = check.integer(level, 2, "error", 1)
  if type(problem) == "string" and level > 0 then check.fail(problem, level) end
  error(problem, 0)
end

function base.xpcall(body, handler)
  check.typed("function", body, 1, "xpcall")
  return xpcall(body, check.typed("function", handler, 2, "xpcall"))
end

local function next_item(list, index)
  local item = list[index + 1]
  if item ~= nil then return index + 1, item end
end

function base.ipairs(list)
  return next_item, check.typed("table", list, 1, "ipairs"), 0.0
end

function base.pairs(t)
  return key_order.next, check.typed("table", t, 1, "pairs"), nil
end

function base.next(t, key)
  return key_order.next(check.typed("table", t, 1, "next"), key)
end

function base.select(which, ...)
  if which == "#" then return select("#", ...) + 0.0 end
  return select(check.integer(which, 1, "select"), ...)
end

function base.tonumber(...)
  local value, radix = check.present("tonumber", ...)
  if type(value) == "number" then return value end
  if type(value) ~= "string" then return nil end
  return numbers.read(value, radix and check.integer(radix, 2, "tonumber"))
end

function base.tostring(...)
  local value = check.present("tostring", ...)
  return type(value) == "number" and numbers.text(value) or tostring(value)
end

function base.type(...)
  return type((check.present("type", ...)))
end

function base.unpack(list, first, last)
  check.typed("table", list, 1, "unpack")
  first = check.integer(first, 2, "unpack", 1)
  last = check.integer(last, 3, "unpack", key_order.length(list))
  if last - first >= STACK_SLOTS then check.fail("too many values for Karmada's unpack") end
  return table.unpack(list, first, last)
end

return base
