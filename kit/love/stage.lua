-- Puts Lua and LÖVE back as they were before the game was loaded, and loads it anew.
local stage = {}

local saved = {} -- The entries of each table that a game may add to.
local compiled = {} -- The byte code of each file.
local first_path = love.filesystem.getRequirePath()

local function remember(entries)
  saved[entries] = {}
  for key, value in next, entries do
    saved[entries][key] = value
  end
end

-- Its messages name it as the game does, without the prefix of conf.lua and main.lua.
local function chunk_of(file)
  if not compiled[file] then
    local text = assert(love.filesystem.read(file))
    compiled[file] = string.dump(assert(loadstring(text, "@" .. file:gsub("^playprobe_", ""))))
  end
  local chunk = loadstring(compiled[file])
  -- Compiled code may round a fraction that the interpreter cuts, and what gets compiled varies.
  jit.off(chunk, true)
  return chunk
end

local function find_module(name)
  for pattern in love.filesystem.getRequirePath():gmatch("[^;]+") do
    local file = pattern:gsub("%?", (name:gsub("%.", "/")))
    if love.filesystem.getInfo(file, "file") then
      return chunk_of(file:gsub("^%f[%w](%a+%.lua)$", stage.moved))
    end
  end
end

stage.moved = { ["conf.lua"] = "playprobe_conf.lua", ["main.lua"] = "playprobe_main.lua" }

local function wipe_saves(folder)
  for _, name in ipairs(love.filesystem.getDirectoryItems(folder)) do
    local path = folder .. "/" .. name
    if love.filesystem.getRealDirectory(path) == love.filesystem.getSaveDirectory() then
      wipe_saves(path)
      love.filesystem.remove(path)
    end
  end
end

-- C declarations outlast an episode, and making one again is an error.
local function declare_once()
  local ffi, declared = require("ffi"), {}
  local declare = ffi.cdef
  function ffi.cdef(text, ...)
    if not declared[text] then
      declare(text, ...)
      declared[text] = select("#", ...) == 0
    end
  end
end

-- Call it once playprobe's own stand-ins are in place.
function stage.prepare(own_globals)
  for name in next, _G do
    _G[name] = own_globals[name] and _G[name] or nil
  end
  love.conf, package.loaded.conf = nil, nil
  declare_once()
  table.insert(package.loaders, 2, find_module)
  for _, entries in ipairs({ _G, love, package, package.loaded, package.preload, love.handlers }) do
    remember(entries)
  end
  for _, library in next, package.loaded do
    if type(library) == "table" then
      remember(library)
    end
  end
  -- love.boot's own `main` is still being loaded.
  saved[package.loaded].main = nil
end

function stage.clear()
  setmetatable(_G, nil)
  for entries, first in next, saved do
    for key in next, entries do
      entries[key] = first[key]
    end
    for key, value in next, first do
      entries[key] = value
    end
  end
  love.filesystem.setRequirePath(first_path)
  wipe_saves("")
end

-- Runs the game for good, so call it in a coroutine.
function stage.run()
  for _, name in ipairs({ "conf", "main" }) do
    if love.filesystem.getInfo(stage.moved[name .. ".lua"]) then
      package.loaded[name] = chunk_of(stage.moved[name .. ".lua"])(name) or true
    end
  end
  local loop = love.run()
  while loop and not loop() do
  end
end

function stage.modules()
  local own = {}
  for name, module in next, package.loaded do
    own[name] = saved[package.loaded][name] == nil and module or nil
  end
  return own
end

return stage
