package store

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/redis/go-redis/v9"
)

// prelude starts every script. Time is Redis's own, so the nodes' clocks needn't
// agree. after gives a number that is new even after its counter has been deleted.
// A full Redis refuses a script only at its first write, and only if that takes memory,
// so with evenIfFull worlds can still be read and deleted.
const prelude = `
local time = redis.call('TIME')
local micros = time[1] * 1000000 + time[2]
local now = math.floor(micros / 1000)
local function whole(n) return string.format('%.0f', n) end
local function after(last) return whole(math.max((tonumber(last) or 0) + 1, micros)) end
local function info()
  local h = redis.call('HMGET', KEYS[1], 'serial', 'epoch', 'events', 'running', 'owner', 'url', 'expires')
  if (tonumber(h[7]) or 0) <= now then h[5], h[6] = false, false end
  return h
end
local function evenIfFull() redis.call('HDEL', KEYS[1], '') end
local function holds(token) return redis.call('HGET', KEYS[1], 'token') == token end
`

func script(body string) *redis.Script { return redis.NewScript(prelude + body) }

func infoOf(id string, reply any) Info {
	h, _ := reply.([]any)
	return Info{id, Head{number(h[0]), text(h[1]), number(h[2]), text(h[3]) == "1"}, Owner{text(h[4]), text(h[5])}}
}

var acquireScript = script(`
local owner, url, term, create, seize = unpack(ARGV)
local h = info()
if h[5] and h[5] ~= owner and seize == '0' then return {h} end
if not h[1] and create == '0' then return 'missing' end
evenIfFull()
local token = after(redis.call('HGET', KEYS[1], 'fence'))
redis.call('HSET', KEYS[1], 'fence', token, 'token', token, 'owner', owner, 'url', url, 'expires', whole(now + term))
return {h, token}`)

var admitScript = script(`
if redis.call('SISMEMBER', KEYS[1], ARGV[1]) == 1 then return {} end
if ARGV[2] ~= '0' and redis.call('SCARD', KEYS[1]) >= tonumber(ARGV[2]) then return 'full' end
redis.call('SADD', KEYS[1], ARGV[1])
return {}`)

// Acquire adds the id to the set only once it has the lease, and Delete takes it
// out before giving the lease up, so the two don't cross.
func (s *redisStore) Acquire(ctx context.Context, id string, c Claim) (Lease, error) {
	reply, err := s.run(ctx, acquireScript, worldKeys(id), c.Owner.ID, c.Owner.URL, c.Term.Milliseconds(), c.Room > 0, c.Seize)
	if err != nil {
		return Lease{}, err
	}
	info := infoOf(id, reply[0])
	if len(reply) == 1 {
		return Lease{}, &HeldError{info.Owner}
	}
	lease := Lease{id, number(reply[1]), info.Head}
	if lease.Head.Serial > 0 {
		c.Room = 0 // No limit.
	}
	if _, err := s.run(ctx, admitScript, []string{redisWorlds}, id, c.Room); err != nil {
		_, _ = s.run(ctx, releaseScript, worldKeys(id), lease.Token) // Or else it runs out.
		return Lease{}, err
	}
	return lease, nil
}

var renewScript = script(`
if not holds(ARGV[1]) then return 'fenced' end
evenIfFull()
redis.call('HSET', KEYS[1], 'expires', whole(now + ARGV[2]))
return {redis.call('HEXISTS', KEYS[1], 'serial')}`)

func (s *redisStore) Renew(ctx context.Context, leases []Lease, term time.Duration) ([]bool, error) {
	good := make([]bool, len(leases))
	for i, cmd := range s.runEach(ctx, renewScript, len(leases), func(i int) ([]string, []any) {
		return worldKeys(leases[i].World)[:1], []any{leases[i].Token, term.Milliseconds()}
	}) {
		_, err := listOf(cmd)
		if good[i] = err == nil; err != nil && !errors.Is(err, ErrFenced) {
			return nil, err
		}
	}
	return good, nil
}

var releaseScript = script(`
if holds(ARGV[1]) then
  redis.call('HDEL', KEYS[1], 'token', 'owner', 'url', 'expires')
  if redis.call('HEXISTS', KEYS[1], 'serial') == 0 then redis.call('DEL', KEYS[1]) end
end
return {}`)

func (s *redisStore) Release(ctx context.Context, l Lease) error {
	keys := worldKeys(l.World)
	reply, err := s.run(ctx, renewScript, keys, l.Token, redisPatience.Milliseconds())
	if errors.Is(err, ErrFenced) {
		return nil
	}
	if err == nil && reply[0] == int64(0) { // The world has gone, or never came to be.
		err = s.client.SRem(ctx, redisWorlds, l.World).Err()
	}
	if err == nil {
		_, err = s.run(ctx, releaseScript, keys, l.Token)
	}
	return err
}

// Redis doesn't undo a script that fails halfway, so the first write is one that a full Redis refuses.
var writeScript = script(`
local token, serial, epoch, events, running, snapshot, forget, records = unpack(ARGV, 1, 8)
if not holds(token) then return 'fenced' end
local h = redis.call('HMGET', KEYS[1], 'serial', 'epoch', 'written')
local stamp = redis.sha1hex(table.concat(ARGV, ' '))
if h[3] == stamp then return {} end
if (tonumber(h[1]) or 0) + 1 ~= tonumber(serial) then return 'fenced' end
redis.call('HSET', KEYS[1], 'serial', serial, 'epoch', epoch, 'events', events, 'running', running, 'written', stamp)
if h[2] ~= epoch then redis.call('UNLINK', KEYS[4]) end
if snapshot ~= '' then
  redis.call('SET', KEYS[2], snapshot)
  redis.call('UNLINK', KEYS[3])
end
for i = 9, 8 + records do redis.call('XADD', KEYS[3], '*', 'record', ARGV[i]) end
if forget ~= '0' then redis.call('XTRIM', KEYS[4], 'MINID', whole(forget + 1)) end
for i = 9 + records, #ARGV, 2 do redis.call('XADD', KEYS[4], ARGV[i] .. '-0', 'events', ARGV[i + 1]) end
return {}`)

func (s *redisStore) Write(ctx context.Context, l Lease, w Write) error {
	args := []any{l.Token, w.Serial, w.Epoch, w.Events, w.Running, w.Snapshot, w.Forget, len(w.Journal)}
	for _, record := range w.Journal {
		args = append(args, record)
	}
	for _, c := range w.Chunks {
		args = append(args, c.End, c.Data)
	}
	_, err := s.run(ctx, writeScript, worldKeys(l.World), args...)
	return err
}

var deleteScript = script(`
if not holds(ARGV[1]) then return 'fenced' end
redis.call('HDEL', KEYS[1], 'serial', 'epoch', 'events', 'running', 'written')
redis.call('UNLINK', KEYS[2], KEYS[3], KEYS[4])
return {}`)

func (s *redisStore) Delete(ctx context.Context, l Lease) error {
	if _, err := s.run(ctx, deleteScript, worldKeys(l.World), l.Token); err != nil {
		return err
	}
	return s.Release(ctx, l)
}

var infoScript = script(`return {info()}`)

func (s *redisStore) Info(ctx context.Context, id string) (Info, error) {
	reply, err := s.run(ctx, infoScript, worldKeys(id)[:1])
	if err != nil {
		return Info{}, err
	}
	if info := infoOf(id, reply[0]); info.Serial > 0 {
		return info, nil
	}
	return Info{}, ErrNotFound
}

func (s *redisStore) Worlds(ctx context.Context) ([]Info, error) {
	ids, err := s.client.SMembers(ctx, redisWorlds).Result()
	if err != nil {
		return nil, err
	}
	slices.Sort(ids)
	var list []Info
	for i, cmd := range s.runEach(ctx, infoScript, len(ids), func(i int) ([]string, []any) { return worldKeys(ids[i])[:1], nil }) {
		reply, err := listOf(cmd)
		if err != nil {
			return nil, err
		}
		if info := infoOf(ids[i], reply[0]); info.Serial > 0 {
			list = append(list, info)
		} else if info.Owner.ID == "" {
			s.tidy(ctx, ids[i])
		}
	}
	return list, nil
}

// tidy takes an id out of the set if its node died while making or deleting the world.
func (s *redisStore) tidy(ctx context.Context, id string) {
	if reply, _ := s.run(ctx, tidyScript, worldKeys(id)[:1], redisPatience.Milliseconds()); len(reply) > 0 {
		_ = s.Release(ctx, Lease{World: id, Token: number(reply[0])}) // The next listing tries again.
	}
}

var tidyScript = script(`
local h = info()
if h[1] or h[5] then return {} end
local token = after(redis.call('HGET', KEYS[1], 'fence'))
redis.call('HSET', KEYS[1], 'fence', token, 'token', token, 'owner', 'tidying', 'url', '', 'expires', whole(now + ARGV[1]))
return {token}`)

var readScript = script(`
local h = info()
if not h[1] then return 'missing' end
return {h, redis.call('GET', KEYS[2]), redis.call('XRANGE', KEYS[3], '-', '+')}`)

// entriesOf reads a stream's entries, each of which has one field.
func entriesOf(reply any) (chunks []Chunk) {
	entries, _ := reply.([]any)
	for _, e := range entries {
		entry, _ := e.([]any)
		fields, _ := entry[1].([]any)
		end, _, _ := strings.Cut(text(entry[0]), "-")
		chunks = append(chunks, Chunk{number(end), []byte(text(fields[1]))})
	}
	return chunks
}

func (s *redisStore) Read(ctx context.Context, id string) (Stored, error) {
	reply, err := s.run(ctx, readScript, worldKeys(id))
	if err != nil {
		return Stored{}, err
	}
	stored := Stored{Head: infoOf(id, reply[0]).Head, Snapshot: []byte(text(reply[1]))}
	for _, record := range entriesOf(reply[2]) {
		stored.Journal = append(stored.Journal, record.Data)
	}
	return stored, nil
}

var eventsScript = script(`
local h = info()
if not h[1] then return 'missing' end
return {h, redis.call('XRANGE', KEYS[4], ARGV[1], '+', 'COUNT', ARGV[2])}`)

func (s *redisStore) Events(ctx context.Context, id string, after int64, most int) (Head, []Chunk, error) {
	reply, err := s.run(ctx, eventsScript, worldKeys(id), after+1, most)
	if err != nil {
		return Head{}, nil, err
	}
	return infoOf(id, reply[0]).Head, entriesOf(reply[1]), nil
}
