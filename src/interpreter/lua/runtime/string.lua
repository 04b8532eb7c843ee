-- The string library of Karmada's dialect.
local check = import("check")
local numbers = import("numbers")

local library = {}
library.__index = library

local MAX_BYTES = 1000000

local function subject(value, position, name)
  local text = check.text(value, position, name)
  if #text > MAX_BYTES then
    check.fail(string.format("Karmada's string.%s refuses more than %d bytes", name, MAX_BYTES))
  end
  return text
end

-- To Karmada, the frontier and the class %g of later versions are plain letters.
local OLDER_CLASSES = { f = "f", g = "g", G = "G", z = "\0" }

local function pattern_of(value, name)
  return (string.gsub(subject(value, 2, name), "%%(.)", OLDER_CLASSES))
end

function library.len(text)
  return #check.text(text, 1, "len") + 0.0
end

function library.sub(text, first, last)
  text = subject(text, 1, "sub")
  return string.sub(text, check.integer(first, 2, "sub"), check.integer(last, 3, "sub", -1))
end

function library.reverse(text)
  return string.reverse(subject(text, 1, "reverse"))
end

for _, name in ipairs({ "lower", "upper" }) do
  library[name] = function(value)
    local text = subject(value, 1, name)
    return (string.find(text, "[\128-\255]") and host[name] or string[name])(text)
  end
end

-- Without positions, Karmada gives every byte and not the first.
function library.byte(text, ...)
  local first, last = ...
  first = check.integer(first, 2, "byte", 1)
  last = select("#", ...) == 1 and first or check.integer(last, 3, "byte", -1)
  return numbers.as_floats(string.byte(subject(text, 1, "byte"), first, last))
end

function library.char(...)
  local codes = table.pack(...)
  for index = 1, codes.n do codes[index] = check.integer(codes[index], index, "char") & 0xff end
  return string.char(table.unpack(codes, 1, codes.n))
end

function library.find(text, pattern, start, plain)
  text = subject(text, 1, "find")
  if pattern == "" then return 1.0, 0.0 end
  pattern = plain and subject(pattern, 2, "find") or pattern_of(pattern, "find")
  return numbers.as_floats(string.find(text, pattern, check.integer(start, 3, "find", 1), plain))
end

local function nothing_if_missed(first, ...)
  if first ~= nil then return numbers.as_floats(first, ...) end
end

function library.match(text, pattern, start)
  text, pattern = subject(text, 1, "match"), pattern_of(pattern, "match")
  return nothing_if_missed(string.match(text, pattern, check.integer(start, 3, "match", 1)))
end

-- Unlike 5.4's, this honours `^`, and matches the empty string right after another match.
function library.gmatch(text, pattern)
  text, pattern = subject(text, 1, "gmatch"), pattern_of(pattern, "gmatch")
  local is_anchored = string.sub(pattern, 1, 1) == "^"
  local position = 1

  local function advance(first, last, ...)
    if not first then return end
    position = is_anchored and #text + 2 or math.max(last + 1, first + 1)
    if select("#", ...) == 0 then return string.sub(text, first, last) end
    return numbers.as_floats(...)
  end

  return function() return advance(string.find(text, pattern, position)) end
end
library.gfind = library.gmatch

function library.format(template, ...)
  return import("format")(subject(template, 1, "format"), ...)
end

return library
