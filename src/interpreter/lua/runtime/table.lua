-- The table library of Karmada's dialect.
local check = import("check")
local key_order = import("key_order")

local library = {}

-- Karmada puts each item and separator on a stack of 5,120 slots.
local MAX_CONCATENATED = 2560
local INSERTION_SORT_UP_TO = 12

local function length(list, name)
  return key_order.length(check.typed("table", list, 1, name))
end

function library.getn(list) return length(list, "getn") + 0.0 end

function library.maxn(list) return length(list, "maxn") + 0.0 end

function library.insert(list, ...)
  local size = length(list, "insert")
  local given = select("#", ...)
  if given == 0 then check.fail("wrong number of arguments to insert") end
  if given == 1 then
    list[size + 1] = ...
    return
  end
  local position, value = ...
  position = check.integer(position, 2, "insert")
  if position >= 1 and position <= size then table.move(list, position, size, position + 1) end
  list[position] = value
end

function library.remove(list, ...)
  local size = length(list, "remove")
  local position = select("#", ...) > 0 and check.integer(..., 2, "remove") or size
  if position < 1 then position = size end
  if size == 0 or position > size then return nil end
  local removed = list[position]
  table.move(list, position + 1, size + 1, position)
  return removed
end

function library.concat(list, separator, first, last)
  local size = length(list, "concat")
  separator = separator == nil and "" or check.typed("string", separator, 2, "concat")
  local from = check.integer(first, 3, "concat", 1)
  if last == nil and (from < 1 or from > size) then return "" end
  local to = math.min(check.integer(last, 4, "concat", size), size)

  local pieces = {}
  for index = math.max(math.min(from, size), 1), to do
    local kind = type(list[index])
    if kind ~= "string" and kind ~= "number" then
      check.fail(string.format("invalid value (%s) at index %d in table for concat", kind, index))
    end
    pieces[#pieces + 1] = check.text(list[index])
  end
  if #pieces > MAX_CONCATENATED then check.fail("too many items for Karmada's table.concat") end
  return table.concat(pieces, separator)
end

-- Stable, as Karmada's is on short lists, and never refusing an inconsistent order as 5.4's does.
local function sort(list, first, last, before)
  if last - first < INSERTION_SORT_UP_TO then
    for unsorted = first + 1, last do
      for at = unsorted, first + 1, -1 do
        if not before(list[at], list[at - 1]) then break end
        list[at], list[at - 1] = list[at - 1], list[at]
      end
    end
    return
  end
  local middle = (first + last) // 2
  sort(list, first, middle, before)
  sort(list, middle + 1, last, before)
  local front = table.move(list, first, middle, first, {})
  local left, right = first, middle + 1
  for at = first, last do
    if left > middle then break end
    if right <= last and before(list[right], front[left]) then
      list[at], right = list[right], right + 1
    else
      list[at], left = front[left], left + 1
    end
  end
end

local function ascending(a, b) return a < b end

function library.sort(list, ...)
  local size = length(list, "sort")
  local before = select("#", ...) > 0 and check.typed("function", ..., 2, "sort") or ascending
  sort(list, 1, size, before)
end

return library
