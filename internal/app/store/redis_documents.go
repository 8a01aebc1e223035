package store

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"maps"
	"slices"
	"strings"
)

// shelfKeys are three hashes: the versions by name, the data by name, and one with the
// shelf's last change and each document's checksum, as "VERSION SHA1" under "sum:NAME".
// Each document is in all three, so the loss of any of them shows.
func shelfKeys(shelf Shelf) []string {
	tag := "kbd:{" + string(shelf) + "}:"
	return []string{tag + "versions", tag + "data", tag + "last"}
}

// shelfScript starts a script with version(name). That gives the latest version that
// any of the keys has for a document, '0' if only its data is left, or else false.
// Its second result is the checksum of that version, which format 1 didn't write.
const shelfScript = `
local function version(name)
  local listed = redis.call('HGET', KEYS[1], name)
  local summed, sum = string.match(redis.call('HGET', KEYS[3], 'sum:' .. name) or '', '^(%d+) (%x+)$')
  if summed and tonumber(summed) >= (tonumber(listed) or 0) then return summed, sum end
  return listed or redis.call('HEXISTS', KEYS[2], name) == 1 and '0'
end
`

var documentScript = script(shelfScript + `
local found, sum = version(ARGV[1])
if not found then return 'missing' end
local data = redis.call('HGET', KEYS[2], ARGV[1])
if not data or found == '0' or sum and sum ~= redis.sha1hex(data) then return 'damaged' end
return {found, data}`)

func (s *redisStore) Document(ctx context.Context, shelf Shelf, name string) (Document, error) {
	reply, err := s.run(ctx, documentScript, shelfKeys(shelf), name)
	if errors.Is(err, ErrDamaged) {
		return Document{}, damaged("Redis has lost or changed %q of the %s, in the keys %s", name, shelf, strings.Join(shelfKeys(shelf), ", "))
	} else if err != nil {
		return Document{}, err
	}
	return Document{name, text(reply[0]), []byte(text(reply[1]))}, nil
}

var documentsScript = script(`return {redis.call('HKEYS', KEYS[2]), redis.call('HGETALL', KEYS[1]), redis.call('HGETALL', KEYS[3])}`)

// Documents also lists the damaged ones.
func (s *redisStore) Documents(ctx context.Context, shelf Shelf) ([]Document, error) {
	reply, err := s.run(ctx, documentsScript, shelfKeys(shelf))
	if err != nil {
		return nil, err
	}
	versions := map[string]string{}
	for _, name := range items(reply[0]) {
		versions[text(name)] = "0"
	}
	maps.Copy(versions, fieldsOf(reply[1]))
	for field, value := range fieldsOf(reply[2]) {
		version, _, _ := strings.Cut(value, " ")
		if name, isSum := strings.CutPrefix(field, "sum:"); isSum && number(version) > number(versions[name]) {
			versions[name] = version
		}
	}
	var list []Document
	for name, version := range versions {
		list = append(list, Document{Name: name, Version: version})
	}
	slices.SortFunc(list, func(a, b Document) int { return cmp.Compare(a.Name, b.Name) })
	return list, nil
}

// changeScript stores a document or, given no data, removes it.
var changeScript = script(shelfScript + `
local name, condition, call, data = unpack(ARGV)
local last = redis.call('HMGET', KEYS[3], 'version', 'created', 'call')
if last[3] == call then return last end
local old = version(name)
if not (condition == '' or condition == old or condition == '-' and not old or condition == '*' and old) then return 'stale' end
if not old and not data then return 'missing' end
local new, created = after(last[1]), old and '0' or '1'
if not data then
  redis.call('HDEL', KEYS[1], name)
  redis.call('HDEL', KEYS[2], name)
  redis.call('HDEL', KEYS[3], 'sum:' .. name)
end
redis.call('HSET', KEYS[3], 'version', new, 'created', created, 'call', call)
if data then
  redis.call('HSET', KEYS[1], name, new)
  redis.call('HSET', KEYS[2], name, data)
  redis.call('HSET', KEYS[3], 'sum:' .. name, new .. ' ' .. redis.sha1hex(data))
end
return {new, created}`)

func (s *redisStore) change(ctx context.Context, shelf Shelf, args ...any) (version string, created bool, _ error) {
	reply, err := s.run(ctx, changeScript, shelfKeys(shelf), args...)
	if err != nil {
		return "", false, err
	}
	s.client.HSet(ctx, redisShelves, string(shelf), reply[0]) // If it fails, checkShelves only knows less.
	return text(reply[0]), text(reply[1]) == "1", nil
}

func (s *redisStore) PutDocument(ctx context.Context, shelf Shelf, name string, data []byte, ifVersion string) (string, bool, error) {
	return s.change(ctx, shelf, name, ifVersion, rand.Text(), data)
}

func (s *redisStore) DeleteDocument(ctx context.Context, shelf Shelf, name, ifVersion string) error {
	_, _, err := s.change(ctx, shelf, name, ifVersion, rand.Text())
	return err
}

var lastChangeScript = script(`return {redis.call('HGET', KEYS[3], 'version')}`)

// checkShelves logs, once, that a shelf is behind the change that was last confirmed.
// That is all that shows when its three keys are lost or rolled back together.
func (s *redisStore) checkShelves(ctx context.Context) error {
	confirmed, err := s.client.HGetAll(ctx, redisShelves).Result()
	for shelf, version := range confirmed {
		reply, err := s.run(ctx, lastChangeScript, shelfKeys(Shelf(shelf)))
		if err != nil {
			return err
		}
		if number(reply[0]) < number(version) && s.client.HDel(ctx, redisShelves, shelf).Val() == 1 {
			s.log.Error("Redis has lost changes to the " + shelf + "; store them again, or restore a backup")
		}
	}
	return err
}
