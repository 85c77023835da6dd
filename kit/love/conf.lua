-- Stands in for the game's conf.lua, which it runs. What it sets then makes no difference to play.
local kit = ...
-- The hooks have to be there before any rewritten file is loaded.
local hooks = assert(loadfile(kit .. "/hooks.lua"))()
getmetatable("").__index.playprobe = hooks
hooks.own_globals = {}
for name in pairs(_G) do
  hooks.own_globals[name] = true
end

-- The first reset meets an error in it again, and reports that.
if love.filesystem.getInfo("playprobe_conf.lua") then
  pcall(function() love.filesystem.load("playprobe_conf.lua")() end)
end
local theirs = love.conf

function love.conf(settings)
  if theirs then
    pcall(theirs, settings)
  end
  settings.version = love._version -- Another release would ask whether to go on.
  settings.console = false
  if settings.window then
    settings.window.vsync = 0
    settings.window.msaa = 0
    settings.window.fullscreen = false
  end
end
