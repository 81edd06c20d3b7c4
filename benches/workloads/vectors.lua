-- Workload "vectors": many objects, each with a speed and a position that are changed in place.
local COUNT, STEPS = 10000, 300
gravity = { x = 0.0, y = 0.25 }

local function on_step(self)
  local speed, position = self.speed, self.position
  speed.x, speed.y = speed.x + gravity.x, speed.y + gravity.y
  position.x, position.y = position.x + speed.x * 0.5, position.y + speed.y * 0.5
  if position.y > 600.0 then
    speed.y = -math.abs(speed.y)
  end
end

local objects = {}
for i = 0, COUNT - 1 do
  objects[i + 1] = {
    speed = { x = i % 7 - 3.0, y = i % 5 - 2.0 },
    position = { x = (37.0 * i) % 800, y = (53.0 * i) % 600 },
  }
end

for _ = 1, STEPS do
  for i = 1, COUNT do
    on_step(objects[i])
  end
end

local sum = 0.0
for _, object in ipairs(objects) do
  sum = sum + (object.position.x + object.position.y)
end
print(string.format("vectors %.14g", sum))
