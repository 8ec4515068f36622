-- Keeps controls in view while the cells that they drive are. A sticky element stays only within
-- its parent, so the controls and all that follows, down to the last such cell, get one of their own.
local controls = require("./controls")
local manifest = require("./manifest")

local pinning = {}

-- The names of the controls in a panel or a paragraph.
local function controls_in(block)
  local names = pandoc.List()
  if block.t == "Para" or (block.t == "Div" and block.classes:includes("lab-controls")) then
    block:walk({
      Span = function(span)
        if controls.kind_of(span) then
          names:insert(span.attributes.name)
        end
      end,
    })
  end
  return names
end

local function is_driven(block, names)
  local found = false
  pandoc.Blocks({ block }):walk({
    Div = function(div)
      local cell = manifest.data.cells[tonumber(div.attributes["lab-cell-number"])]
      for _, name in ipairs(cell and cell.options.input or {}) do
        found = found or names:includes(name)
      end
    end,
  })
  return found
end

-- The place of the last cell that the controls at `first` drive, or that later controls among those
-- cells do. A heading ends the search, since a section cannot start inside a div and end outside.
local function end_of_reach(blocks, first)
  local names, further, last = pandoc.List(), pandoc.List(), nil
  local collecting = names
  for index = first, #blocks do
    if blocks[index].t == "Header" then
      break
    end
    local here = controls_in(blocks[index])
    collecting = #here > 0 and collecting or further
    collecting:extend(here)
    if is_driven(blocks[index], names) then
      names:extend(further)
      last = index
    end
  end
  return last
end

function pinning.wrap(blocks)
  if quarto.doc.is_format("revealjs") then
    return nil
  end
  local result, index = pandoc.Blocks({}), 1
  while index <= #blocks do
    local last = #controls_in(blocks[index]) > 0 and end_of_reach(blocks, index)
    if last then
      local pinned = pandoc.Blocks({})
      while #controls_in(blocks[index]) > 0 do
        pinned:insert(blocks[index])
        index = index + 1
      end
      local rest = pinning.wrap(pandoc.Blocks({ table.unpack(blocks, index, last) }))
      rest:insert(1, pandoc.Div(pinned, { class = "lab-pinned" }))
      result:insert(pandoc.Div(rest, { class = "lab-explorable" }))
    else
      result:insert(blocks[index])
    end
    index = (last or index) + 1
  end
  return result
end

return pinning
