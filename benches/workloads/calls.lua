-- Workload "calls": recursive function calls.
local function fib(n)
  if n < 2 then
    return n
  end
  return fib(n - 1) + fib(n - 2)
end

print(string.format("calls %.0f", fib(30)))
