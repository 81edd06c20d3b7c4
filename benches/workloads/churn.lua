-- Workload "churn": objects that are made in every step, and destroy themselves a few steps later.
local COUNT, STEPS = 1000, 400
local sum, sparks = 0, {}

local function on_step(self)
  self.x = self.x + self.speed
  self.life = self.life - 1
  if self.life == 0 then
    sum = sum + self.x
    self.is_alive = false
  end
end

for _ = 1, STEPS do
  local count, kept = #sparks, 0
  for i = 1, count do
    local spark = sparks[i]
    on_step(spark)
    if spark.is_alive then
      kept = kept + 1
      sparks[kept] = spark
    end
  end
  for i = 0, COUNT - 1 do
    kept = kept + 1
    sparks[kept] = { x = i, speed = i % 7, life = 1 + i % 5, is_alive = true }
  end
  for i = count, kept + 1, -1 do
    sparks[i] = nil
  end
end

print(string.format("churn %.14g", sum))
