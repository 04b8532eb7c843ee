-- string.format of Karmada's dialect, which is Go's Sprintf.
local check = import("check")
local numbers = import("numbers")

local find, format, rep, sub = string.find, string.format, string.rep, string.sub

local function has(spec, flag)
  return find(spec.flags, flag, 1, true) ~= nil
end

local function pad(text, spec)
  local missing = spec.width - (utf8.len(text) or #text)
  if has(spec, "-") then return text .. rep(" ", missing) end
  return rep(has(spec, "0") and "0" or " ", missing) .. text
end

-- Zeros go between the sign and the digits.
local function signed(is_negative, digits, spec)
  local sign = is_negative and "-" or has(spec, "+") and "+" or has(spec, " ") and " " or ""
  if has(spec, "0") and not has(spec, "-") then
    digits = rep("0", spec.width - #sign - #digits) .. digits
  end
  return pad(sign .. digits, spec)
end

local function binary(integer)
  return (integer >> 1 == 0 and "" or binary(integer >> 1)) .. (integer & 1)
end

local function as_text(text, spec)
  local cut = spec.precision and utf8.len(text) and utf8.offset(text, spec.precision + 1)
  if cut then text = sub(text, 1, cut - 1) end
  return pad(spec.verb == "q" and host.quote(text) or text, spec)
end

local function as_integer(number, spec)
  local integer = check.truncate(number)
  if spec.verb == "c" then
    return pad(utf8.char(integer >= 0 and integer <= 0x10ffff and integer or 0xfffd), spec)
  end
  local size = math.abs(integer)
  local digits = spec.verb == "b" and binary(size)
    or find(spec.verb, "[oxX]") and format((has(spec, "#") and "%#" or "%") .. spec.verb, size)
    or string.gsub(format("%d", integer), "^-", "")
  return signed(integer < 0, rep("0", (spec.precision or 0) - #digits) .. digits, spec)
end

local function as_float(number, spec)
  if number ~= number or math.abs(number) == math.huge then
    return pad(numbers.shortest(number), spec)
  end
  local size = math.abs(number)
  local digits
  if find(spec.verb, "[gG]") and not spec.precision then
    digits = spec.verb == "G" and string.upper(numbers.shortest(size)) or numbers.shortest(size)
  else
    digits = format("%." .. (spec.precision or 6) .. (spec.verb == "F" and "f" or spec.verb), size)
  end
  return signed(1 / number < 0, digits, spec)
end

local function mismatch(spec, what)
  return "%!" .. spec.verb .. "(" .. what .. ")"
end

local function format_number(number, spec)
  if find(spec.verb, "[bcdioxX]") then return as_integer(number, spec) end
  if find(spec.verb, "[eEfFgG]") then return as_float(number, spec) end
  if find(spec.verb, "[qsv]") then return as_text(numbers.text(number), spec) end
  return mismatch(spec, (math.tointeger(number) and "int64=" or "float64=") .. numbers.text(number))
end

local function format_value(value, spec)
  if type(value) == "number" then return format_number(value, spec) end
  local text = tostring(value)
  if find(spec.verb, "[qsv]") then return as_text(text, spec) end
  if find(spec.verb, "[xX]") then
    local function hex(byte) return format("%02" .. spec.verb, string.byte(byte)) end
    return pad(string.gsub(text, ".", hex), spec)
  end
  if value == nil then return "&{}" end
  if type(value) ~= "string" then return mismatch(spec, "lua.LBool=" .. text) end
  if not find(spec.verb, "[di]") then return mismatch(spec, "string=" .. text) end
  return numbers.coerce(value) and as_text(value, spec) or as_integer(0, spec)
end

return function(template, ...)
  local values, used = table.pack(...), 0

  local function substitute(flags, width, dot, precision, verb)
    if verb == "%" then return "%" end
    if verb == "" then return "%!(NOVERB)" end
    local spec = { flags = flags, width = tonumber(width) or 0, verb = verb }
    spec.precision = dot == "." and (tonumber(precision) or 0) or nil
    used = used + 1
    return used > values.n and mismatch(spec, "MISSING") or format_value(values[used], spec)
  end

  return (string.gsub(template, "%%([-+ #0]*)(%d*)(%.?)(%d*)(.?)", substitute))
end
