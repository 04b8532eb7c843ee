-- Argument checks, as strict and as lenient as Karmada's.
local check = {}

function check.fail(message, level)
  local line = host.scriptLine(level or 1)
  error(line and string.format("<string>:%d: %s", line, message) or message, 0)
end

function check.bad_argument(position, name, problem)
  check.fail(string.format("bad argument #%d to %s (%s)", position, name, problem))
end

local function wrong_type(value, position, name, wanted)
  check.bad_argument(position, name, wanted .. " expected, got " .. type(value))
end

function check.present(name, ...)
  if select("#", ...) == 0 then check.bad_argument(1, name, "value expected") end
  return ...
end

function check.typed(wanted, value, position, name)
  if type(value) ~= wanted then wrong_type(value, position, name, wanted) end
  return value
end

-- Drops the fraction. Like Go, gives the lowest integer for what does not fit.
function check.truncate(number)
  return math.tointeger((math.modf(number))) or math.mininteger
end

function check.integer(value, position, name, default)
  if value == nil and default then return default end
  return check.truncate(check.typed("number", value, position, name))
end

function check.number(value, position, name)
  return import("numbers").coerce(value) or wrong_type(value, position, name, "number")
end

function check.text(value, position, name)
  if type(value) == "number" then return import("numbers").text(value) end
  return check.typed("string", value, position, name)
end

return check
