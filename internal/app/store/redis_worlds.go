package store

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/redis/go-redis/v9"
)

// prelude starts every script. Time is Redis's own, so the nodes' clocks needn't
// agree. after gives a number that is new even after its counter has been deleted.
// A full Redis refuses a script only at its first write, and only if that takes memory,
// so with evenIfFull worlds can still be read and deleted. To info, a world that has
// lost its head and kept another key is still there, with the serial 1 and no epoch.
const prelude = `
local time = redis.call('TIME')
local micros = time[1] * 1000000 + time[2]
local now = math.floor(micros / 1000)
local function whole(n) return string.format('%.0f', n) end
local function after(last) return whole(math.max((tonumber(last) or 0) + 1, micros)) end
local function info()
  local h = redis.call('HMGET', KEYS[1], 'serial', 'epoch', 'events', 'running', 'owner', 'url', 'expires', 'writers', 'writers_epoch')
  if (tonumber(h[7]) or 0) <= now then h[5], h[6] = false, false end
  if h[9] ~= h[2] then h[8] = false end
  if not h[1] and redis.call('EXISTS', KEYS[2], KEYS[3], KEYS[4]) > 0 then h[1] = '1' end
  return h
end
local function evenIfFull() redis.call('HDEL', KEYS[1], '') end
local function holds(token) return redis.call('HGET', KEYS[1], 'token') == token end
`

func script(body string) *redis.Script { return redis.NewScript(prelude + body) }

func infoOf(id string, reply any) Info {
	h, _ := reply.([]any)
	return Info{id, Head{number(h[0]), text(h[1]), number(h[2]), text(h[7]), text(h[3]) == "1"}, Owner{text(h[4]), text(h[5])}}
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
		_ = s.Release(ctx, lease) // Or else it runs out.
		return Lease{}, err
	}
	s.known.Store(id, true)
	return lease, nil
}

var renewScript = script(`
if not holds(ARGV[1]) then return 'fenced' end
evenIfFull()
redis.call('HSET', KEYS[1], 'expires', whole(now + ARGV[2]))
return {redis.call('HEXISTS', KEYS[1], 'serial') + redis.call('EXISTS', KEYS[2], KEYS[3], KEYS[4])}`)

func (s *redisStore) Renew(ctx context.Context, leases []Lease, term time.Duration) ([]bool, error) {
	good := make([]bool, len(leases))
	for i, cmd := range s.runEach(ctx, renewScript, len(leases), func(i int) ([]string, []any) {
		return worldKeys(leases[i].World), []any{leases[i].Token, term.Milliseconds()}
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

var deleteScript = script(`
if not holds(ARGV[1]) then return 'fenced' end
redis.call('HDEL', KEYS[1], 'serial', 'epoch', 'events', 'running', 'written', 'writers', 'writers_epoch', 'sum', 'sum_serial', 'records')
redis.call('UNLINK', KEYS[2], KEYS[3], KEYS[4])
return {}`)

func (s *redisStore) Delete(ctx context.Context, l Lease) error {
	if _, err := s.run(ctx, deleteScript, worldKeys(l.World), l.Token); err != nil {
		return err
	}
	return s.Release(ctx, l)
}

var infoScript = script(`return {info(), redis.call('EXISTS', KEYS[1])}`)

func (s *redisStore) Info(ctx context.Context, id string) (Info, error) {
	reply, err := s.run(ctx, infoScript, worldKeys(id))
	if err != nil {
		return Info{}, err
	}
	if info := infoOf(id, reply[0]); info.Serial > 0 {
		return info, nil
	}
	return Info{}, ErrNotFound
}

// Worlds also looks at the worlds that this node knows of and the set lacks, and puts them back into it.
func (s *redisStore) Worlds(ctx context.Context) ([]Info, error) {
	listed, err := s.client.SMembersMap(ctx, redisWorlds).Result()
	if err != nil {
		return nil, err
	}
	ids := slices.Collect(maps.Keys(listed))
	for id := range s.known.Range {
		ids = append(ids, id.(string))
	}
	slices.Sort(ids)
	ids = slices.Compact(ids)
	var list []Info
	for i, cmd := range s.runEach(ctx, infoScript, len(ids), func(i int) ([]string, []any) { return worldKeys(ids[i]), nil }) {
		reply, err := listOf(cmd)
		if err != nil {
			return nil, err
		}
		info := infoOf(ids[i], reply[0])
		_, inSet := listed[info.ID]
		switch {
		case info.Serial > 0:
			s.known.Store(info.ID, true)
			if list = append(list, info); !inSet && s.client.SAdd(ctx, redisWorlds, info.ID).Val() == 1 {
				s.log.Warn("Redis had lost a world from its list, and it is listed again", "world", info.ID, "key", redisWorlds)
			}
		case info.Owner.ID != "": // It is being made or deleted.
		case !inSet:
			s.known.Delete(info.ID)
		default:
			// A world that is deleted leaves the set before its head goes.
			if reply[1] == int64(0) && s.client.SIsMember(ctx, redisWorlds, info.ID).Val() {
				s.log.Error("Redis has lost all the keys of a world; restore it from a backup", "world", info.ID)
			}
			s.tidy(ctx, info.ID)
		}
	}
	return list, nil
}

// tidy takes an id out of the set if its node died while making or deleting the world.
func (s *redisStore) tidy(ctx context.Context, id string) {
	if reply, _ := s.run(ctx, tidyScript, worldKeys(id), redisPatience.Milliseconds()); len(reply) > 0 {
		_ = s.Release(ctx, Lease{World: id, Token: number(reply[0])}) // The next listing tries again.
	}
}

var tidyScript = script(`
local h = info()
if h[1] or h[5] then return {} end
local token = after(redis.call('HGET', KEYS[1], 'fence'))
redis.call('HSET', KEYS[1], 'fence', token, 'token', token, 'owner', 'tidying', 'url', '', 'expires', whole(now + ARGV[1]))
return {token}`)
