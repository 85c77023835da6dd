-- As much of JSON as the protocol needs, since LÖVE has none.
local json = {}

local ESCAPES = { b = "\b", f = "\f", n = "\n", r = "\r", t = "\t" }
local WORDS = { ["true"] = true, ["false"] = false }
local is_utf8 = require("utf8").len

local function read_string(text, at)
  local last = at
  repeat
    last = text:find('["\\]', last + 1)
    local is_end = text:sub(last, last) == '"'
    last = is_end and last or last + 1
  until is_end
  local value = text:sub(at + 1, last - 1):gsub("\\(.)(%x?%x?%x?%x?)", function(letter, digits)
    if letter == "u" then
      return require("utf8").char(tonumber(digits, 16))
    end
    return (ESCAPES[letter] or letter) .. digits
  end)
  return value, last + 1
end

local function read(text, at)
  at = text:find("[^%s,:]", at)
  local first = text:sub(at, at)
  if first == '"' then
    return read_string(text, at)
  elseif first ~= "{" and first ~= "[" then
    local word = text:match("[%w.+-]+", at)
    return tonumber(word) or WORDS[word], at + #word
  end
  local entries = {}
  at = at + 1
  while not text:find("^%s*[%]}]", at) do
    local key = #entries + 1
    if first == "{" then
      key, at = read(text, at)
    end
    entries[key], at = read(text, at)
  end
  return entries, text:find("[%]}]", at) + 1
end

function json.decode(text)
  return (read(text, 1))
end

local function escaped(character)
  return ("\\u%04x"):format(character:byte())
end

-- A table is a list if it has a first element.
function json.encode(value)
  local kind = type(value)
  if kind == "string" then
    return '"' .. value:gsub(is_utf8(value) and '[%c"\\]' or '[%c"\\\128-\255]', escaped) .. '"'
  elseif kind == "number" then
    return value - value == 0 and ("%.15g"):format(value) or '"' .. tostring(value) .. '"'
  elseif kind ~= "table" then
    return tostring(value)
  end
  local parts = {}
  if value[1] ~= nil or getmetatable(value) == json then
    for index, element in ipairs(value) do
      parts[index] = json.encode(element)
    end
    return "[" .. table.concat(parts, ",") .. "]"
  end
  for key, entry in next, value do
    parts[#parts + 1] = json.encode(key) .. ":" .. json.encode(entry)
  end
  table.sort(parts)
  return "{" .. table.concat(parts, ",") .. "}"
end

-- Marks a table as a list, even while it is empty.
function json.list(elements)
  return setmetatable(elements, json)
end

return json
