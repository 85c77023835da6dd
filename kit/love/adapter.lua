-- Loads the user's adapter, if there is one, calls its members, and checks what they give back.
local settings, json = ...
local adapter = {}

local DEFAULT_FRAMES = 10
local members = {}

local function complain(text)
  adapter.mistake = adapter.mistake or "In the adapter playprobe_adapter.lua, " .. text
end

local function setting(name, default, wanted)
  if members[name] ~= nil and type(members[name]) ~= type(default) then
    complain(("`%s` is a %s. Make it %s."):format(name, type(members[name]), wanted))
  end
  return type(members[name]) == type(default) and members[name] or default
end

-- Each episode gets a new one, so that an adapter's variables cannot outlast one.
function adapter.renew()
  local loaded, given = true, {}
  if settings.adapter ~= "" then
    loaded, given = pcall(dofile, settings.adapter)
  end
  if not loaded or type(given) ~= "table" then
    complain(loaded and "the last statement has to return a table." or "this failed: " .. given)
  end
  members = loaded and type(given) == "table" and given or {}
  adapter.frames = setting("frames", DEFAULT_FRAMES, "a whole number")
  adapter.tasks = json.list(setting("tasks", {}, "a list of names"))
  adapter.keys = {}
  for action, keys in pairs(setting("actions", settings.actions, "a table of actions")) do
    adapter.keys[type(action) == "number" and keys or action] = type(keys) == "table" and keys or { keys }
  end
  if adapter.frames < 1 or next(adapter.keys) == nil then
    complain("there has to be an action, and it has to be held for 1 frame or more.")
  end
end

function adapter.has(member)
  return members[member] ~= nil
end

-- `wanted` is the type of its result, if it has to have one.
function adapter.ask(member, wanted, ...)
  if not members[member] then
    return nil
  end
  local is_done, result = pcall(members[member], ...)
  if not is_done then
    complain(("`%s` failed: %s. It has to work in every state."):format(member, tostring(result)))
  elseif wanted and type(result) ~= wanted then
    complain(("`%s` returned %s. Return a %s."):format(member, tostring(result), wanted))
  else
    return result
  end
end

return adapter
