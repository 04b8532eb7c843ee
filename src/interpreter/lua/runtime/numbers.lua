-- Karmada has only doubles, which it reads and writes by Go's rules.
local numbers = {}

local find, match, gsub, lower = string.find, string.match, string.gsub, string.lower

function numbers.text(number)
  local whole = math.tointeger(number)
  if whole then return string.format("%d", whole) end
  return numbers.shortest(number)
end

function numbers.shortest(number)
  if number ~= number then return "NaN" end
  if number == math.huge then return "+Inf" end
  if number == -math.huge then return "-Inf" end
  return host.floatText(number)
end

-- Lua 5.4's libraries answer with integers, which would wrap and print differently.
function numbers.as_floats(...)
  local values = table.pack(...)
  for index = 1, values.n do
    if math.type(values[index]) == "integer" then values[index] = values[index] + 0.0 end
  end
  return table.unpack(values, 1, values.n)
end

local function trim(text)
  return match(text, "^[ \t\n]*(.-)[ \t\n]*$")
end

local function read_integer(text, base)
  local sign, digits = match(text, "^([-+]?)(%w+)$")
  if not digits or base < 2 or base > 36 then return nil end
  local exact = tonumber(digits, base)
  local size = 0.0
  for digit in string.gmatch(digits, ".") do size = size * base + tonumber(digit, 36) end
  -- A total that wrapped round is negative, or far from the true size.
  if not exact or exact < 0 or size > 2 ^ 63 then return nil end
  return (sign == "-" and -exact or exact) + 0.0
end

local function read_float(text)
  if not find(text, "^[-+]?[%d.][%d.eE+-]*$") then return nil end
  local number = tonumber(find(text, "[.eE]") and text or text .. ".0")
  return number and math.abs(number) < math.huge and number or nil
end

-- What `tonumber` accepts: an exponent counts only after a decimal point.
function numbers.read(text, base)
  text = trim(text)
  if find(text, ".", 1, true) then return read_float(text) end
  if base then return read_integer(text, base) end
  local hex = match(text, "^0[xX](.*)$")
  return read_integer(hex or text, hex and 16 or 10)
end

local BASES = { x = 16, o = 8, b = 2, [""] = 8 }
local WORDS = { inf = math.huge, infinity = math.huge, nan = 0 / 0 }

-- What arithmetic accepts: Go's literals, in which a leading zero means octal.
function numbers.coerce(value)
  if type(value) ~= "string" then return type(value) == "number" and value or nil end
  local sign, rest = match(lower(trim(value)), "^([-+]?)(.*)$")
  local digits = gsub(rest, "(%w)_%f[%w]", "%1")
  local prefix, prefixed = match(digits, "^0([xob]?)(%w+)$")
  local size = prefix and read_integer(prefixed, BASES[prefix])
    or find(digits, "^[%d.]") and read_float(digits)
    or WORDS[rest]
  return size and (sign == "-" and -size or size) or nil
end

local OPERATIONS = {
  __add = function(a, b) return a + b end,
  __sub = function(a, b) return a - b end,
  __mul = function(a, b) return a * b end,
  __div = function(a, b) return a / b end,
  __mod = function(a, b) return a % b end,
  __pow = function(a, b) return a ^ b end,
  __unm = function(a) return -a end,
}

local function operand(value)
  local number = numbers.coerce(value)
  if number then return number end
  local what = type(value) == "string" and 'the string "' .. string.sub(value, 1, 60) .. '"'
    or "a " .. type(value) .. " value"
  import("check").fail("attempt to perform arithmetic on " .. what)
end

function numbers.add_string_arithmetic(string_behaviour)
  for event, operation in pairs(OPERATIONS) do
    string_behaviour[event] = function(a, b) return operation(operand(a), operand(b)) end
  end
end

return numbers
