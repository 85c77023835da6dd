-- Keeps pictures and fonts from one episode to the next, and plays sounds on the virtual clock.
local assets = {}

local function remembered(make)
  local kept = {}
  return function(...)
    for index = 1, select("#", ...) do
      local kind = type((select(index, ...)))
      if kind ~= "string" and kind ~= "number" then
        return make(...)
      end
    end
    local key = table.concat({ ... }, "\0")
    -- A game may write a picture to its saves, or release one.
    local is_good = kept[key] and pcall(kept[key].typeOf, kept[key], "Object")
    if not is_good or love.filesystem.getRealDirectory(key) == love.filesystem.getSaveDirectory() then
      kept[key] = make(...)
    end
    return kept[key]
  end
end

local function nothing() end

-- It is silent, and lasts as long as its file does. What it does not define does nothing.
local function source_class(seconds)
  -- Games tell a source from a list of them by its type, so it has to be userdata.
  local kind = newproxy(true)
  local source, states = getmetatable(kind), setmetatable({}, { __mode = "k" })
  source.__index = function(_, name) return source[name] or nothing end
  function source.new(length)
    local own = newproxy(kind)
    states[own] = { length = length, ends = 0, volume = 1, loops = false }
    return own
  end
  function source:clone() return source.new(states[self].length) end
  function source:play()
    local state = states[self]
    state.ends = self:isPlaying() and state.ends or seconds() + state.length
    return true
  end
  function source:stop() states[self].ends = 0 end
  source.pause = source.stop
  function source:isPlaying() return states[self].ends > (states[self].loops and 0 or seconds()) end
  function source:tell()
    return self:isPlaying() and (seconds() - states[self].ends) % states[self].length or 0
  end
  function source:setLooping(loops) states[self].loops = loops end
  function source:isLooping() return states[self].loops end
  function source:setVolume(volume) states[self].volume = volume end
  function source:getVolume() return states[self].volume end
  function source:getDuration() return states[self].length end
  function source.getPitch() return 1 end
  function source.type() return "Source" end
  function source.typeOf(_, name) return name == "Source" or name == "Object" end
  return source
end

local source

-- Games change the methods of sources, so each episode has a class of its own.
function assets.start_episode(seconds)
  source = source_class(seconds)
end

function assets.install()
  for _, name in ipairs({ "newImage", "newFont", "newImageFont", "newShader" }) do
    love.graphics[name] = remembered(love.graphics[name])
  end
  if not love.audio then
    return
  end
  local open = remembered(love.audio.newSource)
  -- A stream is not decoded. Any other `kind` is left for LÖVE to take or refuse.
  function love.audio.newSource(from, kind)
    return source.new(math.max(open(from, kind == "static" and "stream" or kind):getDuration(), 0))
  end
  for _, name in ipairs({ "play", "stop", "pause" }) do
    love.audio[name] = function(own) return own and own[name] and own[name](own) or {} end
  end
  function love.audio.getActiveSourceCount() return 0 end
end

return assets
