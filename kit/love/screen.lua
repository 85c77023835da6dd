-- love.graphics, less the drawing itself. It keeps the text that the game puts on screen.
local screen = {}

local SHAPES = "arc circle clear discard ellipse line points polygon rectangle"

local graphics = love.graphics
local drawn, shown, known = {}, {}, {} -- In this frame, in the last, and when last asked.

local function nothing() end

local function plain(text)
  if type(text) ~= "table" then
    return tostring(text)
  end
  local parts = {}
  for _, part in ipairs(text) do
    parts[#parts + 1] = type(part) ~= "table" and tostring(part) or nil
  end
  return table.concat(parts)
end

local function note(name, text, x, y, width)
  if type(text) ~= "string" and type(text) ~= "number" and type(text) ~= "table" then
    error(("bad argument #1 to '%s' (string expected, got %s)"):format(name, type(text)), 3)
  end
  local line = { text = plain(text):match("^%s*(.-)%s*$") }
  if screen.places_text and type(x) == "number" and type(y) == "number" then
    local font = graphics.getFont()
    line.place = { graphics.transformPoint(x + width(font, line.text), y + font:getHeight() / 2) }
  end
  drawn[#drawn + 1] = line.text ~= "" and line or nil
end

-- `on_present` is called at the end of each frame.
function screen.install(on_present)
  for name in SHAPES:gmatch("%a+") do
    graphics[name] = nothing
  end
  function graphics.draw(drawable)
    if type(drawable) ~= "userdata" then
      error(("bad argument #1 to 'draw' (Drawable expected, got %s)"):format(type(drawable)), 2)
    end
  end
  function graphics.print(text, x, y)
    note("print", text, x, y, function(font, own) return font:getWidth(own) / 2 end)
  end
  function graphics.printf(text, x, y, limit, align)
    note("printf", text, x, y, function(font, own)
      local half = math.min(font:getWidth(own), limit) / 2
      return align == "center" and limit / 2 or align == "right" and limit - half or half
    end)
  end
  function graphics.present()
    shown, drawn = drawn, {}
    on_present()
  end
  -- A new window takes long, and its size is all that a game can tell of it.
  local size = { graphics.getDimensions() }
  screen.first_size = { unpack(size) }
  function love.window.setMode(width, height)
    size[1], size[2] = width > 0 and width or size[1], height > 0 and height or size[2]
    return true
  end
  love.window.updateMode, love.window.setIcon = love.window.setMode, nothing
  love.window.setFullscreen, love.window.showMessageBox = nothing, nothing
  function graphics.getWidth() return size[1] end
  function graphics.getHeight() return size[2] end
  function graphics.getDimensions() return size[1], size[2] end
  screen.size, screen.resize = graphics.getDimensions, love.window.setMode
  screen.first_font = graphics.getFont()
end

function screen.start_episode()
  drawn, shown, known = {}, {}, {}
  while graphics.getStackDepth() > 0 do
    graphics.pop()
  end
  graphics.reset()
  graphics.setFont(screen.first_font)
  screen.resize(unpack(screen.first_size))
end

-- Adds to `lines` those that were not on screen the last time.
function screen.add_new_lines(lines)
  local before = known
  known = {}
  for _, line in ipairs(shown) do
    lines[#lines + 1] = not before[line.text] and not known[line.text] and line.text or nil
    known[line.text] = true
  end
end

-- Any text may be a button. A price or a count in it is no part of the action's name.
function screen.buttons()
  local places = {}
  for _, line in ipairs(shown) do
    local label = line.text:match("[^\n]*")
    local action = "click " .. label:gsub("%d+", "#")
    places[places[action] and "click " .. label or action] = line.place
  end
  return places
end

return screen
