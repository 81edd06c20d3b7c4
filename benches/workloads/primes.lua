-- Workload "primes": the sieve of Eratosthenes in a list of booleans.
local STEPS = 35

local function sieve(limit)
  local is_prime, found = {}, {}
  for n = 1, limit do is_prime[n] = n >= 2 end
  for n = 1, limit do
    if is_prime[n] then
      found[#found + 1] = n
      for multiple = n * n, limit, n do is_prime[multiple] = false end
    end
  end
  return found
end

local count, sum = 0, 0
for step = 1, STEPS do
  local primes = sieve(100000 + step * 100)
  count = count + #primes
  for i = 1, #primes do sum = sum + primes[i] end
end

print(string.format("primes %d %d", count, sum))
