-- Workload "objects": an every-step handler on many objects.
local COUNT, STEPS = 10000, 300

local function on_step(self)
  local x, y = self.x + self.vx, self.y + self.vy
  if x < 0.0 then
    x, self.vx = -x, -self.vx
  elseif x > 800.0 then
    x, self.vx = 1600.0 - x, -self.vx
  end
  if y < 0.0 then
    y, self.vy = -y, -self.vy
  elseif y > 600.0 then
    y, self.vy = 1200.0 - y, -self.vy
  end
  self.x, self.y = x, y
end

local objects = {}
for i = 0, COUNT - 1 do
  objects[i + 1] = {
    x = (37.0 * i) % 800,
    y = (53.0 * i) % 600,
    vx = i % 7 - 2.5,
    vy = i % 5 - 1.75,
  }
end

for _ = 1, STEPS do
  for i = 1, COUNT do
    on_step(objects[i])
  end
end

local sum = 0.0
for _, object in ipairs(objects) do
  sum = sum + object.x + object.y
end
print(string.format("objects %.14g", sum))
