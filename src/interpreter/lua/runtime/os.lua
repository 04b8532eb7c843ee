-- The os library of Karmada's dialect, in UTC as the control plane's containers are.
local check = import("check")
local key_order = import("key_order")

local library = {}

-- Karmada knows only these, and gets %a and %x wrong.
local DIRECTIVES = {
  a = "mon", A = "%A", b = "%b", B = "%B", c = "%d %b %y %H:%M UTC", d = "%d", F = "%Y-%m-%d",
  H = "%H", I = "%I", m = "%m", M = "%M", p = "%p", S = "%S", w = "%w", x = "%H/%M/%S",
  X = "%H:%M:%S", y = "%y", Y = "%Y", z = "+0000", Z = "UTC", ["%"] = "%%",
}

local function as_table(time)
  local parts, date = os.date("!*t", time), key_order.list({})
  for _, name in ipairs({ "year", "month", "day", "hour", "min", "sec", "wday" }) do
    date[name] = parts[name] + 0.0
  end
  date.yday, date.isdst = 0.0, false
  return date
end

function library.date(template, time)
  template = string.gsub(check.text(template or "%c", 1, "date"), "^!+", "")
  time = check.integer(time, 2, "date", os.time())
  if string.sub(template, 1, 2) == "*t" then return as_table(time) end

  return (string.gsub(template, "%%(.)", function(letter)
    if letter == "P" then return string.lower(os.date("!%p", time)) end
    return DIRECTIVES[letter] and os.date("!" .. DIRECTIVES[letter], time)
  end))
end

function library.time(...)
  if select("#", ...) == 0 then return os.time() + 0.0 end
  local date = check.typed("table", ..., 1, "time")

  local function part(name, default)
    return type(date[name]) == "number" and check.truncate(date[name]) or default
  end

  local midnight = host.midnight(part("year", -1), part("month", -1), part("day", -1))
  return midnight + part("hour", 12) * 3600 + part("min", 0) * 60 + part("sec", 0)
end

return library
