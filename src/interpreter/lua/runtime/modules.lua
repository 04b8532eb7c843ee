-- `require`, `package` and the kube module, for either dialect.
local modules = {}

local KUBE_FUNCTIONS = {
  "accuratePodRequirements", "getPodDependencies", "getResourceQuantity", "resourceAdd",
}

function modules.install(globals, adopt)
  local loaded, preload = {}, {}
  for name, value in pairs(globals) do
    if type(value) == "table" then loaded[name] = value end
  end

  function preload.kube()
    local kube = {}
    for _, name in ipairs(KUBE_FUNCTIONS) do
      kube[name] = function(...) return adopt(host[name](...)) end
    end
    return kube
  end

  function globals.require(name)
    if not loaded[name] then
      if not preload[name] then error("module " .. tostring(name) .. " not found", 0) end
      loaded[name] = preload[name](name) or true
    end
    return loaded[name]
  end

  globals.package = { loaded = loaded, loaders = {}, preload = preload }
  loaded.package = globals.package
end

function modules.printer(to_text)
  return function(...)
    local words = table.pack(...)
    for index = 1, words.n do words[index] = to_text(words[index]) end
    host.print(table.concat(words, "\t", 1, words.n) .. "\n")
  end
end

return modules
