-- For wrk: compares each body with a file, and ends the run after a number of responses.
local ffi = require("ffi")
ffi.cdef("int getpid(void); int kill(int pid, int signal);")
local SIGINT = 2
local expected, wanted, threads = nil, nil, {}
right, wrong = 0, 0

function setup(thread)
  table.insert(threads, thread)
end

function init(arguments)
  expected = io.open(arguments[1], "rb"):read("*a")
  wanted = tonumber(arguments[2])
end

function response(status, _, body)
  if status == 200 and body == expected then right = right + 1 else wrong = wrong + 1 end
  if right + wrong == wanted then ffi.C.kill(ffi.C.getpid(), SIGINT) end
end

function done(summary)
  local errors = summary.errors
  local failed = errors.connect + errors.read + errors.write + errors.timeout
  print(threads[1]:get("right"), threads[1]:get("wrong"), failed)
end
