-- The keyboard, the mouse, the clock and chance, as the game gets them.
local devices = { has_quit = false }

local RATE = 60
local START_OF_2020 = 1577836800
-- A game that reads the clock this often in one frame is waiting for it to move.
local READS_OF_A_BUSY_WAIT = 5000

local real = { time = os.time, date = os.date, generator = love.math.newRandomGenerator }
local frames, seed, generators = 0, 0, 0
local reads, waited = 0, 0
local held, events = {}, {}
local pointer, is_clicking = { 0, 0 }, false

local function nothing() end

local function push(name, ...)
  if name == "quit" then
    devices.has_quit = true
  else
    events[#events + 1] = { name, ... }
  end
end

local function is_down(...)
  local keys = type((...)) == "table" and ... or { ... }
  for _, key in ipairs(keys) do
    if held[key] then
      return true
    end
  end
  return false
end

local function seconds()
  reads = reads + 1
  if reads > READS_OF_A_BUSY_WAIT then
    waited = waited + 0.001
  end
  return frames / RATE + waited
end

-- Games seed their generators with the time, so it has to differ with the seed.
local function now()
  return START_OF_2020 + seed + math.floor(seconds())
end

local function set(module, members)
  for name, member in pairs(module and members or {}) do
    module[name] = member
  end
end

function devices.install()
  local function constant(value)
    return function() return value end
  end
  set(love.event, { pump = nothing, push = push, quit = function() push("quit") end })
  set(love.event, { poll = constant(function() return unpack(table.remove(events, 1) or {}) end) })
  set(love.keyboard, { isDown = is_down, isScancodeDown = is_down })
  set(love.mouse, {
    getX = function() return pointer[1] end,
    getY = function() return pointer[2] end,
    getPosition = function() return unpack(pointer) end,
    setPosition = function(x, y) pointer = { x, y } end,
    isDown = function(button) return is_clicking and button == 1 end,
    setCursor = nothing,
    newCursor = nothing,
    getSystemCursor = nothing,
  })
  set(love.timer, { getTime = seconds, sleep = nothing, getFPS = constant(RATE) })
  local delta = constant(1 / RATE)
  set(love.timer, { step = delta, getDelta = delta, getAverageDelta = delta })
  set(love.system, { openURL = nothing })
  set(os, {
    clock = seconds,
    time = function(date) return date and real.time(date) or now() end,
    date = function(form, time) return real.date(form or "%c", time or now()) end,
    exit = function()
      devices.has_quit = true
      coroutine.yield()
    end,
  })
  function love.math.newRandomGenerator(...)
    generators = generators + 1
    return ... and real.generator(...) or real.generator(seed, generators)
  end
end

function devices.start_episode(own_seed)
  frames, seed, generators, devices.has_quit = 0, own_seed, 0, false
  reads, waited = 0, 0
  held, events, pointer, is_clicking = {}, {}, { 0, 0 }, false
  math.randomseed(seed)
  love.math.setRandomSeed(seed)
end

function devices.end_frame()
  frames, reads = frames + 1, 0
end

devices.seconds = seconds

-- A key that was already down is let go and pressed again, so each step is a new press.
function devices.hold(keys, place)
  for _, key in ipairs(held) do
    push("keyreleased", key, key)
  end
  if is_clicking then
    push("mousereleased", pointer[1], pointer[2], 1, false, 1)
  end
  held, is_clicking = {}, place ~= nil
  for index, key in ipairs(keys) do
    held[index], held[key] = key, true
    push("keypressed", key, key, false)
    if #key == 1 or key == "space" then
      push("textinput", key == "space" and " " or key)
    end
  end
  if place then
    push("mousemoved", place[1], place[2], place[1] - pointer[1], place[2] - pointer[2], false)
    push("mousepressed", place[1], place[2], 1, false, 1)
    pointer = place
  end
end

return devices
