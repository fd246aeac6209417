-- Every change to the job queue is one call of this script, and so atomic.
-- ARGV: the key prefix, an operation, and that operation's arguments.
--
--   job:<id>           hash: job, stage, stem, offset, document (its state), bypass, token, alone, error,
--                      and the counts attempts, failures, crashes and restarts
--   artifacts:<id>     hash: the job's pages, features and text, which can be computed again
--   ready:<stage>      ids by their turn
--   leased:<stage>     ids by the end of their lease
--   scheduled:<stage>  ids by the time of their retry
--   waiting            every id by the time of its admission
--   names              every id, for a search by prefix
--   stems              "<stem> <id>" for every id, to find a scan and its sidecars
--   moved              hash: when each stage last made progress, or was last without work
--   done:<id>          keeps a listing from bringing a finished upload back; expires
--
-- Redis may have evicted any of these, so no operation relies on one key because another exists.

local prefix, operation = ARGV[1], ARGV[2]
local clock = redis.call('TIME')
local now = clock[1] + clock[2] / 1e6

-- Shares of Redis's maxmemory above which admitting and preparing slow down, and above which they stop.
local ADMIT_SHARE, PREPARE_SHARE, STOP_SHARE = 0.35, 0.5, 0.85
-- Stands in for maxmemory where none is set and many jobs wait for a retry.
local DEFAULT_MEMORY = 2 ^ 31

local function call(command, key, ...)
  return redis.call(command, prefix .. key, ...)
end

local function count(standing, ...)
  local total = 0
  for _, stage in ipairs({...}) do total = total + call('ZCARD', standing .. ':' .. stage) end
  return total
end

-- By Redis's own figure, since a count of ours would drift after an eviction.
local function share_of_memory(default)
  local info = redis.pcall('INFO', 'memory')
  if type(info) ~= 'string' then return 0 end  -- INFO is not allowed to this user
  local most = tonumber(info:match('\nmaxmemory:(%d+)') or 0)
  if most == 0 then most = default end
  return most and info:match('used_memory:(%d+)') / most or 0
end

local function make_ready(id, stage, turn)
  if count('ready', stage) + count('leased', stage) + count('scheduled', stage) == 0 then
    call('HSET', 'moved', stage, now)
  end
  call('HSET', 'job:' .. id, 'stage', stage)
  call('ZADD', 'ready:' .. stage, turn + (call('HGET', 'job:' .. id, 'offset') or 0), id)
end

local function admitted_at(id)
  return tonumber(call('ZSCORE', 'waiting', id) or now)
end

local function forget(id)
  call('ZREM', 'stems', (call('HGET', 'job:' .. id, 'stem') or '') .. ' ' .. id)
  call('ZREM', 'waiting', id)
  call('ZREM', 'names', id)
  redis.call('DEL', prefix .. 'job:' .. id, prefix .. 'artifacts:' .. id)
end

-- Whether the queue has this job. One that has dropped out of its stage's lists is made ready again.
local function restore(id)
  local stage, job = unpack(call('HMGET', 'job:' .. id, 'stage', 'job'))
  if not job then return false end
  for _, standing in ipairs({'ready:', 'scheduled:', 'leased:'}) do
    if call('ZSCORE', standing .. stage, id) then return true end
  end
  call('HDEL', 'job:' .. id, 'token')
  make_ready(id, stage, admitted_at(id))
  return true
end

-- Preparing pauses while the later stages, or Redis, are full. Jobs that wait for a retry take no room.
local function claimable(stage, in_flight)
  local ready = count('ready', stage)
  if stage ~= 'prepare' or ready == 0 then return ready end
  local ahead, scheduled = count('ready', 'classify', 'text', 'deliver'), count('scheduled', 'classify', 'text')
  local share = share_of_memory(scheduled >= tonumber(in_flight) and DEFAULT_MEMORY)
  if share < PREPARE_SHARE then return math.max(0, math.min(ready, in_flight - ahead)) end
  -- One document at a time still goes through, so that the fleet never waits for itself.
  local at_work = ahead + count('leased', 'prepare', 'classify', 'text')
  return at_work == 0 and (share < STOP_SHARE or scheduled == 0) and 1 or 0
end

-- One wake-up at a time is on its way to a stage. The mark expires, since messages get lost.
local function should_wake(stage, in_flight)
  return claimable(stage, in_flight) > 0 and call('SET', 'woken:' .. stage, 1, 'NX', 'EX', 2) and 1 or 0
end

local function held_stage(id, token)
  local stage, holder = unpack(call('HMGET', 'job:' .. id, 'stage', 'token'))
  return holder == token and stage
end

-- Ends a claim and gives its stage, or false if the claim has passed to another worker.
local function release(id, token)
  local stage = held_stage(id, token)
  if stage then
    call('HDEL', 'job:' .. id, 'token', 'alone')
    call('ZREM', 'leased:' .. stage, id)
  end
  return stage
end

local function drop_work(id)
  call('DEL', 'artifacts:' .. id)
  call('HDEL', 'job:' .. id, 'document', 'bypass')
end

-- The ids of an upload's jobs are its own id, and that followed by a full stop.
local function is_being_delivered(id)
  local upload = id:match('^[^.]*')
  for _, other in ipairs(call('ZRANGEBYLEX', 'names', '[' .. upload, '(' .. upload .. '/')) do
    if call('ZSCORE', 'leased:deliver', other) then return true end
  end
  return false
end

-- Lists of any length are read from ARGV, after the named arguments: Lua can unpack only 8,000 values.
local operations = {}

-- The list has each job's id, first stage, stem and JSON.
function operations.admit(most, offset, again)
  local admitted, left_out = 0, 0
  local stages = {'prepare', 'classify', 'text', 'deliver'}
  local at_work = count('ready', unpack(stages)) + count('leased', unpack(stages))
  local room, share = most - at_work, share_of_memory()
  if share > STOP_SHARE then
    room = call('ZCARD', 'waiting') == 0 and 1 or 0
  elseif share > ADMIT_SHARE then
    room = math.min(room, 16 - at_work)
  end
  for index = 6, #ARGV, 4 do
    local id, stem = ARGV[index], ARGV[index + 2]
    if not restore(id) and (again == '1' or call('EXISTS', 'done:' .. id) == 0) then
      if admitted < room then
        call('HSET', 'job:' .. id, 'job', ARGV[index + 3], 'offset', offset, 'stem', stem)
        call('ZADD', 'waiting', now, id)
        call('ZADD', 'names', 0, id)
        call('ZADD', 'stems', 0, stem .. ' ' .. id)
        make_ready(id, ARGV[index + 1], now)
        admitted = admitted + 1
      else
        left_out = left_out + 1
      end
    end
  end
  return {admitted, left_out}
end

-- Of the listed ids, those that the queue does not have.
function operations.unknown()
  local ids = {}
  for index = 3, #ARGV do
    if not restore(ARGV[index]) then table.insert(ids, ARGV[index]) end
  end
  return ids
end

-- Mends what eviction has left of the oldest jobs.
function operations.tidy()
  for _, id in ipairs(call('ZRANGE', 'waiting', 0, 499)) do
    if not restore(id) then forget(id) end
  end
  return 0
end

function operations.claim(stage, most, in_flight, token, lease)
  local claims, wanted = {}, math.min(tonumber(most), claimable(stage, in_flight))
  if wanted == 0 then return claims end
  local popped = call('ZPOPMIN', 'ready:' .. stage, wanted)
  for index = 1, #popped, 2 do
    local id = popped[index]
    local job, its_stage, holder = unpack(call('HMGET', 'job:' .. id, 'job', 'stage', 'token'))
    if not job then
      forget(id)
    elseif its_stage ~= stage or holder then
      restore(id)  -- this entry was left over from before an eviction
    elseif stage == 'deliver' and is_being_delivered(id) then
      -- Two decisions on one upload share files, so they are delivered one after the other.
      call('ZADD', 'scheduled:deliver', now + 0.2, id)
    else
      call('HSET', 'job:' .. id, 'token', token)
      call('ZADD', 'leased:' .. stage, now + lease, id)
      table.insert(claims, call(
        'HMGET', 'job:' .. id, 'job', 'document', 'bypass', 'attempts', 'failures', 'crashes', 'restarts'))
    end
  end
  return claims
end

function operations.renew(id, token, lease)
  local stage = held_stage(id, token)
  if not stage then return 0 end
  call('ZADD', 'leased:' .. stage, now + lease, id)
  return 1
end

-- If its worker dies from now on, that is a failure of this document.
function operations.mark_alone(id, token)
  if not held_stage(id, token) then return -1 end
  call('HSET', 'job:' .. id, 'alone', 1)
  return 0
end

-- The list has pairs of an artifact's name and bytes; empty bytes delete it.
function operations.advance(id, token, next_stage, document, bypass, in_flight, artifact_seconds)
  local stage = release(id, token)
  if not stage then return -1 end
  if document == '' or bypass ~= '' then drop_work(id) end
  for index = 10, #ARGV, 2 do
    if ARGV[index + 1] == '' then
      call('HDEL', 'artifacts:' .. id, ARGV[index])
    else
      call('HSET', 'artifacts:' .. id, ARGV[index], ARGV[index + 1])
    end
  end
  call('EXPIRE', 'artifacts:' .. id, artifact_seconds)
  call('HSET', 'job:' .. id, 'document', document, 'bypass', bypass)
  call('HDEL', 'job:' .. id, 'attempts', 'failures', 'crashes', 'error')
  call('HSET', 'moved', stage, now)
  -- A long document comes back for each slice: it lets a few others go first, not the whole backlog.
  local behind = next_stage == 'prepare' and call('ZRANGE', 'ready:prepare', 16, 16, 'WITHSCORES')[2]
  make_ready(id, next_stage, math.min(now, tonumber(behind) or now))
  return next_stage ~= stage and should_wake(next_stage, in_flight) or 0
end

function operations.restart(id, token, next_stage, longest_pause)
  if not release(id, token) then return -1 end
  drop_work(id)
  local restarts = call('HINCRBY', 'job:' .. id, 'restarts', 1)
  make_ready(id, next_stage, admitted_at(id))
  if restarts > 2 then
    call('HSET', 'job:' .. id, 'error', 'its work keeps being lost, or its workers run different versions')
    call('ZADD', 'scheduled:' .. next_stage, now + math.min(2 ^ (restarts - 3), longest_pause), id)
    call('ZREM', 'ready:' .. next_stage, id)
  end
  return 0
end

-- job_queue.py explains the causes.
function operations.retry_later(id, token, seconds, cause, why, decided)
  local stage = release(id, token)
  if not stage then return -1 end
  if cause == 'world' or cause == 'document' then call('HINCRBY', 'job:' .. id, 'attempts', 1) end
  if cause == 'document' then call('HINCRBY', 'job:' .. id, 'failures', 1) end
  if cause == 'wait' or cause == 'document' then call('HSET', 'moved', stage, now) end
  if decided == '1' then drop_work(id) end
  call('HSET', 'job:' .. id, 'error', why)
  -- However many are scheduled, only some 50 a second come back. A newcomer need not wait for them all.
  local crowded = math.min(count('scheduled', stage) / 50, now - admitted_at(id))
  call('ZADD', 'scheduled:' .. stage, now + math.max(seconds, crowded), id)
  return 0
end

function operations.finish(id, token, remember_seconds)
  local stage = release(id, token)
  if not stage then return -1 end
  forget(id)
  call('HSET', 'moved', stage, now)
  if remember_seconds ~= '0' then call('SET', 'done:' .. id, 1, 'EX', remember_seconds) end
  return 0
end

-- Makes ready what is due: scheduled retries, and jobs whose worker has vanished.
function operations.revive(stage, lease, in_flight)
  local function take_due(standing, most, action)
    for _, id in ipairs(call('ZRANGE', standing .. stage, 0, now, 'BYSCORE', 'LIMIT', 0, most)) do
      if call('HGET', 'job:' .. id, 'stage') == stage then action(id) end
      call('ZREM', standing .. stage, id)
    end
  end
  -- Retries must not fill the room that preparing waits for.
  local room = stage == 'prepare' and 500 or math.floor(in_flight / 4) - count('ready', stage)
  if room > 0 or count('ready', stage) == 0 then
    take_due('scheduled:', math.max(room, 1), function(id) make_ready(id, stage, now + 30) end)  -- behind fresh work
  end
  local orphans = {}
  math.randomseed(clock[2])
  take_due('leased:', 500, function(id)
    table.insert(orphans, id)
    call('HINCRBY', 'job:' .. id, 'failures', call('HDEL', 'job:' .. id, 'alone'))
    call('HINCRBY', 'job:' .. id, 'attempts', 1)
    call('HDEL', 'job:' .. id, 'token')
    call('HSET', 'job:' .. id, 'error', 'its worker died or froze')
    if call('HINCRBY', 'job:' .. id, 'crashes', 1) == 1 then
      make_ready(id, stage, admitted_at(id))  -- in its old place
    else
      -- It may be what kills its workers. Coming back at scattered times parts it from the rest of its batch.
      call('ZADD', 'scheduled:' .. stage, now + math.random() * lease * 0.8, id)
    end
  end)
  return orphans
end

operations.should_wake = should_wake

-- The length of each listed list at one instant. A full Redis refuses a transaction, even one that only reads.
function operations.lengths()
  local lengths = {}
  for index = 3, #ARGV do table.insert(lengths, call('ZCARD', ARGV[index])) end
  return lengths
end

-- One small write, which a full Redis would refuse outside a script.
function operations.write(command, key)
  return call(command, key, unpack(ARGV, 5))
end

-- A full Redis refuses a script's first write that needs memory, but none that follows another write.
-- Finishing jobs is what frees the memory, so every call begins with a write that changes nothing.
call('DEL', 'nothing')
return operations[operation](unpack(ARGV, 3, math.min(#ARGV, 9)))
