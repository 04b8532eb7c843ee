-- The math library of Karmada's dialect.
local check = import("check")

local library = { huge = 1.7976931348623157e308, pi = math.pi }

local function exponent_of(x)
  return x ~= 0 and math.abs(x) < math.huge and host.binaryExponent(x) or 0.0
end

-- In two steps, because 2^exponent alone can overflow.
local function scale(x, exponent)
  local half = exponent // 2
  return x * 2.0 ^ half * 2.0 ^ (exponent - half)
end

local OF_ONE_NUMBER = {
  abs = math.abs, acos = math.acos, asin = math.asin, atan = math.atan, cos = math.cos,
  exp = math.exp, log = math.log, sin = math.sin, sqrt = math.sqrt, tan = math.tan,
  ceil = function(x) return math.ceil(x) + 0.0 end,
  floor = function(x) return math.floor(x) + 0.0 end,
  deg = function(x) return x * 180 / math.pi end,
  rad = function(x) return x * math.pi / 180 end,
  cosh = function(x) return (math.exp(x) + math.exp(-x)) / 2 end,
  sinh = function(x) return (math.exp(x) - math.exp(-x)) / 2 end,
  tanh = function(x) return 1 - 2 / (math.exp(2 * x) + 1) end,
  -- Go goes through the natural logarithm, so log10(1e15) falls just short of 15.
  log10 = function(x) return math.log(x) * 0.4342944819032518 end,
  frexp = function(x) return scale(x, -exponent_of(x)), exponent_of(x) end,
  modf = function(x)
    local whole, fraction = math.modf(x)
    return whole + 0.0, fraction
  end,
}

local OF_TWO_NUMBERS = {
  atan2 = math.atan,
  fmod = math.fmod,
  ldexp = function(x, exponent) return scale(x, check.truncate(exponent)) end,
  mod = function(a, b) return a % b end,
  pow = function(a, b) return a ^ b end,
}

for name, calculate in pairs(OF_ONE_NUMBER) do
  library[name] = function(x) return calculate(check.number(x, 1, name)) end
end

for name, calculate in pairs(OF_TWO_NUMBERS) do
  library[name] = function(a, b)
    return calculate(check.number(a, 1, name), check.number(b, 2, name))
  end
end

for _, name in ipairs({ "max", "min" }) do
  library[name] = function(...)
    local values = table.pack(...)
    local extreme = check.number(values[1], 1, name)
    for index = 2, values.n do
      extreme = math[name](extreme, check.number(values[index], index, name))
    end
    return extreme
  end
end

function library.random(...)
  local given, low, high = select("#", ...), ...
  if given == 0 then return math.random() end
  if given == 1 then low, high = 1, low end
  return math.random(check.integer(low, 1, "random"), check.integer(high, 2, "random")) + 0.0
end

function library.randomseed(seed)
  math.randomseed(check.integer(seed, 1, "randomseed"))
end

return library
