-- Workload "pixels": a plasma that is drawn on a canvas pixel by pixel, and read back to outline its bands.
local WIDTH, HEIGHT, STEPS = 160, 120, 36
local floor, sin = math.floor, math.sin
local sheet, edges, sum = {}, 0, 0

local function rgb(red, green, blue)
  return red * 65536 + green * 256 + blue
end

local function plasma(time)
  for y = 0, HEIGHT - 1 do
    local row_wave = sin(y * 0.053 - time)
    for x = 0, WIDTH - 1 do
      local wave = row_wave + sin(x * 0.041 + time) + sin((x + y) * 0.029 + time)
      local band = floor((wave + 3) * 2.5)
      sheet[y * WIDTH + x + 1] = rgb(band * 16, 64 + band * 8, 255 - band * 16)
    end
  end
end

local function outline()
  for y = 0, HEIGHT - 2 do
    for x = 0, WIDTH - 2 do
      local at = y * WIDTH + x + 1
      local here = sheet[at]
      if here ~= sheet[at + 1] or here ~= sheet[at + WIDTH] then
        sheet[at] = 0
        edges = edges + 1
        sum = sum + x + y
      end
    end
  end
end

for i = 1, WIDTH * HEIGHT do sheet[i] = 0 end
for step = 1, STEPS do
  plasma(step * 0.1)
  outline()
end

print(string.format("pixels %d %d", edges, sum))
