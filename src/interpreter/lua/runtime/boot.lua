-- Gives the function that compiles a script, which gives the function that runs it. The script sees
-- only the table that its dialect builds, never these globals.
local call_host, dialect_name = ...

local function raise_or_return(ok, ...)
  if not ok then error(..., 0) end
  return ...
end

host = setmetatable({}, {
  __index = function(_, name)
    return function(...) return raise_or_return(call_host(name, ...)) end
  end,
})

local modules = {}

function import(name)
  if not modules[name] then
    modules[name] = assert(load(host.module(name), "=" .. name, "t"))()
  end
  return modules[name]
end

local dialect = import(dialect_name)
local error_line

local function note_line(problem)
  error_line = host.runningLine()
  if type(problem) == "string" then return problem end
  return type(problem) == "number" and dialect.globals.tostring(problem)
    or "error() was called with a " .. type(problem) .. " instead of a message"
end

local function run(chunk, problem, entry_name, calls_entry)
  if not chunk then return "syntax", nil, problem end
  dialect.start(chunk)

  local entry = dialect.globals[entry_name]
  if type(entry) ~= "function" then return "no entry", nil, type(entry) end
  if not calls_entry then return "returned" end

  local first, second = entry(dialect.adopt(host.arguments()))
  return "returned", dialect.returned_at or debug.getinfo(entry, "S").linedefined, first, second
end

-- While a count hook is set, Lua keeps the running line current, so a timeout can name it.
debug.sethook(function() end, "", 1000000)

return function(code)
  local chunk, problem = load(code, "=<string>", "t", dialect.globals)
  return function()
    local ok, outcome, line, first, second = xpcall(run, note_line, chunk, problem, host.entry())
    if ok then return outcome, line, first, second end
    return "raised", error_line, outcome, nil
  end
end
