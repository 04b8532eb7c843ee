-- The dialect of `--lua 5.4`: the standard library, less whatever reaches outside.
local modules = import("modules")

local function pass(...) return ... end

local function copy(library)
  local functions = {}
  for name, value in pairs(library) do functions[name] = value end
  return functions
end

local globals = {
  coroutine = copy(coroutine),
  math = copy(math),
  os = { date = os.date, difftime = os.difftime, time = os.time },
  string = copy(string),
  table = copy(table),
  utf8 = copy(utf8),
  print = modules.printer(tostring),
}
for name in string.gmatch([[
  _VERSION assert error getmetatable ipairs next pairs pcall rawequal rawget rawlen rawset
  select setmetatable tonumber tostring type xpcall
]], "%S+") do
  globals[name] = _G[name]
end
globals._G = globals
globals.string.dump = nil
getmetatable("").__index = globals.string

-- Text only: Lua does not verify bytecode.
function globals.load(code, name, _, environment)
  return load(code, name, "t", environment or globals)
end

modules.install(globals, pass)

return { globals = globals, adopt = pass, start = function(chunk) chunk() end }
