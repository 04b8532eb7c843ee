-- In Karmada, `pairs` follows insertion order and `#` is the highest filled index. Each table
-- therefore records its keys in a metatable, which scripts have no way to see:
--   size   no list index above this is filled
--   keys   the other keys, in the order in which they were first set
--   slots  the position of each of those in `keys`
local key_order = {}

local getmetatable, setmetatable, rawset = getmetatable, setmetatable, rawset
local next, type, tointeger = next, type, math.tointeger

local MAX_LIST_INDEX = 67108863

-- A table's metatable until its order is first needed. `written` lists a constructor's field names.
local UNMEASURED = { written = "" }

local function list_index(key)
  local index = type(key) == "number" and tointeger(key)
  return index and index >= 1 and index <= MAX_LIST_INDEX and index
end

local function add_key(order, key)
  local index = list_index(key)
  if index then
    if index > order.size then order.size = index end
  elseif not order.slots[key] then
    order.keys[#order.keys + 1] = key
    order.slots[key] = #order.keys
  end
end

local function order_of(t)
  local worn = getmetatable(t) or UNMEASURED
  if worn.size then return worn end

  local order = { size = 0, keys = {}, slots = {}, __newindex = UNMEASURED.__newindex }
  for name in string.gmatch(worn.written, "%S+") do
    if t[name] ~= nil then add_key(order, name) end
  end
  -- Karmada walks an input's fields in random order; sorted is one such order, and repeatable.
  local names = {}
  for key in next, t do
    if type(key) == "string" then names[#names + 1] = key else add_key(order, key) end
  end
  table.sort(names)
  for _, name in ipairs(names) do add_key(order, name) end
  setmetatable(t, order)
  return order
end

function UNMEASURED.__newindex(t, key, value)
  local order = order_of(t)
  rawset(t, key, value)
  if value ~= nil then add_key(order, key) end
end

function key_order.list(items)
  return setmetatable(items, UNMEASURED)
end

local unmeasured_records = {}

function key_order.record(fields, written)
  local worn = unmeasured_records[written]
  if not worn then
    worn = { written = written, __newindex = UNMEASURED.__newindex }
    unmeasured_records[written] = worn
  end
  return setmetatable(fields, worn)
end

-- With a computed key, `{[k] = 1, 5}` comes as `{[-1] = k, [-2] = 1, 5}`, to keep the order.
function key_order.map(fields, count)
  local map = key_order.list({})
  for field = 1, count do map[fields[1 - 2 * field]] = fields[-2 * field] end
  for index, item in next, fields do
    if index > 0 then map[index] = item end
  end
  return map
end

local function adopt(value)
  if type(value) ~= "table" then return end
  for _, child in next, key_order.list(value) do adopt(child) end
end

-- Starts tracking tables that came from outside.
function key_order.adopt(...)
  for index = 1, select("#", ...) do adopt((select(index, ...))) end
  return ...
end

function key_order.length(t)
  local order = order_of(t)
  while order.size > 0 and t[order.size] == nil do order.size = order.size - 1 end
  return order.size
end

function key_order.next(t, previous)
  local order = order_of(t)
  local after_index = previous == nil and 0 or list_index(previous)
  if after_index then
    for index = after_index + 1, order.size do
      if t[index] ~= nil then return index + 0.0, t[index] end
    end
  end
  local keys = order.keys
  for slot = (after_index and 0 or order.slots[previous] or 0) + 1, #keys do
    local key = keys[slot]
    if t[key] ~= nil then return key, t[key] end
  end
  return nil
end

return key_order
