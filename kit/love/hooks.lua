-- What the game's rewritten scripts call, and a `pairs` whose order is the same in every process.
local hooks = { ran = {} } -- The numbers of the marks, as keys.

local next, type, sort = next, type, table.sort
local numbers, count -- Of the objects that have been used as keys.
local orders -- The sorted keys of tables, as last seen.
local RANKS = { number = 1, string = 2, boolean = 3 }

function hooks.start_episode()
  numbers, count = setmetatable({}, { __mode = "k" }), 0
  orders = setmetatable({}, { __mode = "k" })
end

function hooks.mark(number)
  hooks.ran[number] = true
end

function hooks.key(key)
  if key ~= nil and not RANKS[type(key)] and not numbers[key] then
    count = count + 1
    numbers[key] = count
  end
  return key
end

local function comes_first(a, b)
  local rank, other = RANKS[type(a)] or 4, RANKS[type(b)] or 4
  if rank ~= other then
    return rank < other
  elseif rank == 4 then
    return numbers[a] < numbers[b]
  end
  return rank == 3 and (b and not a) or rank < 3 and a < b
end

-- Do not change the list. Sorting is slow and a table seldom gains or loses a key, so it is kept.
function hooks.sorted_keys(entries)
  local keys, size = orders[entries], 0
  for _ in next, entries do
    size = size + 1
  end
  local is_same = keys and #keys == size
  for at = 1, is_same and size or 0 do
    is_same = is_same and rawget(entries, keys[at]) ~= nil
  end
  if not is_same then
    keys = {}
    for key in next, entries do
      keys[#keys + 1] = hooks.key(key)
    end
    sort(keys, comes_first)
    orders[entries] = keys
  end
  return keys
end

-- LuaJIT orders a table by addresses, and by numbers that it draws for strings at each start.
function hooks.pairs(entries)
  if type(entries) ~= "table" then
    error(("bad argument #1 to 'pairs' (table expected, got %s)"):format(type(entries)), 2)
  end
  local first = next(entries)
  while type(first) == "number" do
    first = next(entries, first)
  end
  if first == nil then -- Numbers alone have the same order everywhere.
    return next, entries, nil
  end
  local keys, at = hooks.sorted_keys(entries), 0
  return function()
    repeat
      at = at + 1
    until keys[at] == nil or rawget(entries, keys[at]) ~= nil
    local key = keys[at]
    if key ~= nil then
      return key, rawget(entries, key)
    end
  end, entries, nil
end

hooks.start_episode()
return hooks
