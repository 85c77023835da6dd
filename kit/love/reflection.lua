-- Finds facts in the game's globals, its modules, and the locals that its functions hold on to.
local hooks = ...
local reflection = {}

-- As in the kit's other engines. docs/how-to/projects.md gives them.
local MAX_DEPTH, MAX_ENTRIES, MAX_FACTS, MAX_TEXT = 6, 200, 5000, 200

local type = type
local locals = {} -- Each has a `name`, and the `holder` and `index` of its upvalue.
local modules -- Those that were loaded when the locals were found.
local names = {} -- Of the entries under each name, by key.

local function is_the_games(code)
  return debug.getinfo(code, "S").source:find("^@[^/]") ~= nil
end

local function find_locals(loaded)
  local seen, taken, waiting, at = { [package] = true, [hooks] = true }, {}, { _G, love, loaded }, 0
  locals, modules = {}, loaded
  local function visit(value)
    if (type(value) == "table" or type(value) == "function") and not seen[value] then
      seen[value] = true
      waiting[#waiting + 1] = value
    end
  end
  while waiting[at + 1] do
    at = at + 1
    local holder = waiting[at]
    if type(holder) == "table" then
      for _, value in hooks.pairs(holder) do
        visit(value)
      end
      visit(getmetatable(holder))
    elseif is_the_games(holder) then
      local about = debug.getinfo(holder, "Su")
      for index = 1, about.nups do
        local name, value = debug.getupvalue(holder, index)
        name = about.source:match("([^@/]*)%.lua$") .. "." .. name
        if not taken[name] and not name:find("%.__") then
          taken[name] = true
          locals[#locals + 1] = { name = name, holder = holder, index = index }
          visit(value)
        end
      end
    end
  end
  table.sort(locals, function(a, b) return a.name < b.name end)
end

-- Each worker has folders of its own.
local function without_workspace(text)
  return text:byte() == ("/"):byte() and text:gsub("^/.*/worker%-[%w_]+/", "") or text
end

local function name_of(above, key)
  local own = names[above] or {}
  names[above] = own
  own[key] = own[key] or (above == "" and "" or above .. ".") .. key
  return own[key]
end

-- Breadth first, so that a table which is held twice has its shorter name.
local function walk(roots)
  local facts, count = {}, 0
  local seen = { [_G] = true, [love] = true, [package] = true, [package.loaded] = true }
  local tables, paths, depths = {}, {}, {}
  local function add(name, value, depth)
    local kind = type(value)
    if kind == "number" or kind == "boolean" then
      facts[name], count = value, count + 1
    elseif kind == "string" then
      facts[name], count = value == "" and 0 or without_workspace(value):sub(1, MAX_TEXT), count + 1
    elseif kind == "table" and depth < MAX_DEPTH and not seen[value] then
      local last = #tables + 1
      seen[value], tables[last], paths[last], depths[last] = true, value, name, depth
    elseif kind == "userdata" and (getmetatable(value) or {}).getLinearVelocity then
      local is_alive, x, y = pcall(value.getPosition, value) -- A body of love.physics.
      if is_alive then
        facts[name_of(name, "x")], facts[name_of(name, "y")] = x, y
      end
    end
  end
  roots(add)
  local at = 1
  while tables[at] and count < MAX_FACTS do
    local entries, path, depth = tables[at], paths[at], depths[at] + 1
    local keys, objects = hooks.sorted_keys(entries), 0
    if rawget(entries, 1) ~= nil then
      facts[name_of(path, "count")] = #entries
    end
    for index = 1, math.min(#keys, MAX_ENTRIES) do
      local key = keys[index]
      if type(key) == "table" then -- A set of objects.
        objects = objects + 1
        add(name_of(path, objects), key, depth)
      elseif type(key) == "number" or (type(key) == "string" and key:sub(1, 2) ~= "__") then
        add(name_of(path, key), rawget(entries, key), depth)
      end
    end
    at = at + 1
  end
  return facts
end

function reflection.start_episode()
  modules = nil
end

-- `loaded` has the game's modules. A level's may be loaded long after the start.
function reflection.facts(loaded)
  for name, module in next, loaded do
    modules = modules and modules[name] == module and modules or nil
  end
  if not modules then
    find_locals(loaded)
  end
  return walk(function(add)
    for _, name in ipairs(hooks.sorted_keys(_G)) do
      if type(name) == "string" and not hooks.own_globals[name] then
        -- These three would end an episode, or count as its reward.
        local is_special = name == "done" or name == "truncated" or name == "reward"
        add(is_special and "_G." .. name or name, rawget(_G, name), 0)
      end
    end
    for name, module in hooks.pairs(modules) do
      add(name, type(module) == "table" and module or nil, 0)
    end
    for _, own in ipairs(locals) do
      add(own.name, select(2, debug.getupvalue(own.holder, own.index)), 0)
    end
  end)
end

-- What an adapter gave, with a name for each value.
function reflection.flattened(given)
  return walk(function(add)
    for name, value in hooks.pairs(given) do
      add(tostring(name), value, 0)
    end
  end)
end

return reflection
