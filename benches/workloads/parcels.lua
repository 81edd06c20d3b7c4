-- Workload "parcels": a loop over a list of structures that calls a pure function for each.
local PARCELS, STEPS = 2000, 1500
local parcels, total = {}, 0

local function postage(parcel)
  return parcel.weight * parcel.distance + (parcel.isFragile and 50 or 5)
end

for i = 0, PARCELS - 1 do
  parcels[#parcels + 1] = { weight = i * 7 % 31, distance = i % 90, isFragile = i % 5 == 0 }
end
for step = 1, STEPS do
  for i = 1, #parcels do
    total = total + postage(parcels[i])
  end
  local parcel = parcels[step + 1]
  parcel.distance = parcel.distance + 3
end

print(string.format("parcels %d", total))
