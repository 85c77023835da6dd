local purse = require("purse")

price = 3
local apples = 0
dice = 0
shimmer = 0
has_saved = love.filesystem.getInfo("save") ~= nil

function love.update()
  shimmer = love.timer.getTime() * 0.25
end

function love.draw()
  love.graphics.print("Gold: " .. purse.gold, 0, 0)
  love.graphics.print("Sell", 0, 100)
end

function buy()
  if purse.gold >= price then
    purse.gold = purse.gold - price
    apples = apples + 1
  end
end

function love.keypressed(key)
  if key == "b" then
    buy()
  elseif key == "r" then
    math.randomseed(os.time())
    local bag = {}
    for pips = 1, 20 do
      local die = {}
      bag[die], bag["side " .. pips] = pips, pips
    end
    for _, pips in pairs(bag) do
      dice = (dice * 7 + pips + love.math.random(9)) % 1000 + math.random(9)
    end
    love.filesystem.write("save", "1")
  end
end

function love.mousepressed(x, y)
  if x < 50 and y > 100 and y < 120 and apples > 0 then
    apples = apples - 1
    purse.gold = purse.gold + 2
  end
end
