-- Stands in for the game's main.lua, and plays one step for each action that playprobe sends.
local kit = ...
local function part(name, ...)
  return assert(loadfile(kit .. "/" .. name .. ".lua"))(...)
end

local PROTOCOL = 1
local GRID = 4 -- Places to click, across and down.
local DETAIL_LENGTH = 2000

local hooks = ("").playprobe
local json = part("json")
local settings = json.decode((love.filesystem.read("playprobe_settings.json")))
local adapter, reflection = part("adapter", settings, json), part("reflection", hooks)
local assets, devices, screen, stage = part("assets"), part("devices"), part("screen"), part("stage")

local game -- Its coroutine.
local printed, sent, places = {}, {}, {}
local frames_left = 0
local stdin, stdout = io.stdin, io.stdout

local function send(message, calls)
  stdout:write('{"calls":[', table.concat(calls or {}, ","), "],", json.encode(message):sub(2), "\n")
  stdout:flush()
end

local function say(...)
  local words = {}
  for index = 1, select("#", ...) do
    words[index] = tostring((select(index, ...))):gsub(": 0x%x+", "")
  end
  printed[#printed + 1] = table.concat(words, "\t")
end

-- Anything else that went to the real output would spoil an answer.
local function take_output()
  local write, output = io.write, io.output
  local function accept(file) return file end
  local own = { flush = accept, setvbuf = accept, close = accept }
  function own.write(file, ...)
    local line = table.concat({ ... }):gsub("\n$", "")
    printed[#printed + 1] = line ~= "" and line or nil
    return file
  end
  function io.write(...)
    return output() == stdout and own:write(...) or write(...)
  end
  function io.output(file)
    local current = file and output(file == own and stdout or file) or output()
    return current == stdout and own or current
  end
  print, io.stdout = say, own
end

-- The place is that of the innermost function of the game's own.
local function crash_of(failure)
  local message = tostring(failure):gsub(": 0x%x+", "")
  local crash = { detail = debug.traceback(message, 2):gsub("\n%s*/[^\n]*", ""):sub(1, DETAIL_LENGTH) }
  for level = 2, 100 do
    local about = debug.getinfo(level, "Sln")
    if about and about.source:find("^@[^/]") then
      crash.file, crash.line, crash["function"] = about.source:sub(2), about.currentline, about.name
      break
    end
  end
  local file, line, rest = message:gsub("^/[^:]*:%d+: ", ""):match("^([^:]*%.lua):(%d+): (.*)")
  crash.message = rest or message:gsub("^/[^:]*:%d+: ", "")
  if file and rest:find(" near ") then -- It does not compile.
    crash.file, crash.line, crash["function"] = file, tonumber(line), nil
  end
  crash.file = crash.file and settings.place .. crash.file
  return crash
end

-- Returns a crash, or nothing.
local function play(frames)
  frames_left = frames
  local _, is_sound, crash = coroutine.resume(game)
  if is_sound == false then
    return crash
  end
  devices.has_quit = devices.has_quit or coroutine.status(game) == "dead"
end

local function end_frame()
  devices.end_frame()
  frames_left = frames_left - 1
  if frames_left <= 0 or devices.has_quit then
    coroutine.yield()
  end
end

local function legal_actions()
  places = settings.clicks and screen.buttons() or {}
  local width, height = screen.size()
  for place = 0, settings.clicks and GRID * GRID - 1 or -1 do
    local x, y = (place % GRID + 0.5) / GRID, (math.floor(place / GRID) + 0.5) / GRID
    places[("click %d%%,%d%%"):format(100 * x + 0.5, 100 * y + 0.5)] = { x * width, y * height }
  end
  local legal = { unpack(hooks.sorted_keys(adapter.keys)) }
  for action in hooks.pairs(places) do
    legal[#legal + 1] = action
  end
  return json.list(adapter.ask("legal_actions", "table") or legal)
end

local function changes_to(facts)
  local changes = {}
  for name, value in next, facts do
    if sent[name] ~= value then
      changes[name] = value
    end
  end
  for name in next, sent do
    if facts[name] == nil then
      changes[name] = 0
    end
  end
  return changes
end

local function state(request)
  local given = adapter.ask("facts", "table")
  local facts = given and reflection.flattened(given) or reflection.facts(stage.modules())
  facts.done = devices.has_quit or facts.done or nil
  screen.add_new_lines(printed)
  local outcome = { text = table.concat(printed, "\n"), legal = legal_actions(), broken = json.list({}) }
  for name, holds in hooks.pairs(adapter.ask("invariants", "table") or {}) do
    outcome.broken[#outcome.broken + 1] = not holds and tostring(name) or nil
  end
  if request["do"] == "reset" then
    outcome.facts = facts
  else
    outcome.changes = changes_to(facts)
  end
  sent = facts
  return outcome
end

local function answer(request, crash)
  local calls = {}
  for _, mark in ipairs(request.traces == false and {} or hooks.sorted_keys(hooks.ran)) do
    calls[#calls + 1] = settings.calls[mark + 1]
  end
  local outcome = crash and { crash = crash } or state(request)
  outcome = adapter.mistake and { error = adapter.mistake } or outcome
  send(outcome, calls)
  return outcome
end

local function start_step()
  printed = {}
  for mark in next, hooks.ran do
    hooks.ran[mark] = nil
  end
end

local function reset(request)
  stage.clear()
  hooks.start_episode()
  devices.start_episode(request.seed)
  screen.start_episode()
  assets.start_episode(devices.seconds)
  reflection.start_episode()
  adapter.renew()
  start_step()
  game = coroutine.create(function() return xpcall(stage.run, crash_of) end)
  local crash = play(1)
  if not crash then
    adapter.ask("reset", nil, request.seed)
  end
  answer(request, crash)
end

local function allows(outcome, action)
  for _, legal in ipairs(outcome.legal or {}) do
    if legal == action then
      return not (sent.done or sent.truncated)
    end
  end
end

local function steps(request)
  local outcome
  for _, action in ipairs(request.actions) do
    if outcome and not allows(outcome, action) then
      return
    end
    start_step()
    devices.hold(adapter.keys[action] or {}, not adapter.keys[action] and places[action] or nil)
    adapter.ask("step", nil, action)
    outcome = answer(request, play(adapter.frames))
  end
end

local function greet()
  local greeting = { playprobe = PROTOCOL, free_text = true, batches = true }
  if love._version_major < 11 or not (love.graphics and love.graphics.isActive()) then
    greeting.error = "This needs LÖVE 11, and a game that opens its window in conf.lua."
  end
  adapter.renew()
  greeting.actions, greeting.tasks = hooks.sorted_keys(adapter.keys), adapter.tasks
  greeting.error = greeting.error or adapter.mistake
  send(greeting)
  return not greeting.error
end

local exit = os.exit
if greet() then
  screen.places_text = settings.clicks
  devices.install()
  screen.install(end_frame)
  assets.install()
  take_output()
  pairs = hooks.pairs
  stage.prepare(hooks.own_globals)
  for line in stdin:lines() do
    local request = json.decode(line)
    local serve = request["do"] == "reset" and reset or steps
    local is_served, failure = xpcall(serve, debug.traceback, request)
    if not is_served then
      send({ error = "playprobe lost hold of the game: " .. tostring(failure) })
    end
  end
end
exit(0)
