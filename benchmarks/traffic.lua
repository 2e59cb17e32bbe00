-- Posts the lines of a file in turn, and prints one line of JSON.
-- wrk's own percentiles include made-up samples for stalls, so a lone client's latencies are timed here.
local ffi = require("ffi")
ffi.cdef("struct moment { long seconds, nanos; }; int clock_gettime(int, struct moment *);")
local moment, bodies, place, sent, worker = ffi.new("struct moment"), {}, 0, 0, nil
local headers = { ["Content-Type"] = "application/json" }
latencies, failures, failure = {}, 0, ""

local function now()
  ffi.C.clock_gettime(0, moment)
  return tonumber(moment.seconds) + tonumber(moment.nanos) / 1e9
end

function setup(thread) worker = thread end

function init(arguments)
  for line in io.lines(arguments[1]) do bodies[#bodies + 1] = line end
end

function request()
  place = place % #bodies + 1
  local text = wrk.format("POST", "/graphql", headers, bodies[place])
  sent = now()
  return text
end

function response(status, _, body)
  latencies[#latencies + 1] = now() - sent
  if status ~= 200 or body:find('"errors"', 1, true) then failures, failure = failures + 1, body end
end

function done(summary)
  local lost = summary.errors.connect + summary.errors.read + summary.errors.write
  io.stderr:write(worker:get("failure"))
  print(string.format('{"seconds": %f, "failures": %d, "latencies": [%s]}',
    summary.duration / 1e6, worker:get("failures") + lost, table.concat(worker:get("latencies"), ",")))
end
