-- Goes before the game's main.lua. It plays random keys with no pause, and prints frames a second.
do
  local settings = [==[$SETTINGS]==]
  local kit = settings:match('"kit": "(.-)"') .. "/love/"
  settings = dofile(kit .. "json.lua").decode(settings)
  local clock, present, exit, print = love.timer.getTime, love.graphics.present, os.exit, print
  local devices, frames, start = dofile(kit .. "devices.lua"), 0, nil

  local function end_frame()
    start = start or clock()
    if frames % settings.frames == 0 then
      devices.hold(settings.actions[math.random(#settings.actions)])
    end
    frames = frames + 1
    devices.end_frame()
    if clock() - start > settings.seconds then
      print("frames/s " .. frames / (clock() - start))
      exit(0)
    end
  end

  devices.install()
  if settings.draws then
    function love.graphics.present()
      present()
      end_frame()
    end
  else
    dofile(kit .. "screen.lua").install(end_frame)
  end
end
