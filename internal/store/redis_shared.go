package store

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"slices"
	"time"
)

// shelfKeys are the hashes of versions and of data by name, and one for the shelf's last change.
func shelfKeys(shelf Shelf) []string {
	tag := "kbd:{" + string(shelf) + "}:"
	return []string{tag + "versions", tag + "data", tag + "last"}
}

var documentScript = script(`
local version = redis.call('HGET', KEYS[1], ARGV[1])
if not version then return 'missing' end
return {version, redis.call('HGET', KEYS[2], ARGV[1])}`)

func (s *redisStore) Document(ctx context.Context, shelf Shelf, name string) (Document, error) {
	reply, err := s.run(ctx, documentScript, shelfKeys(shelf), name)
	if err != nil {
		return Document{}, err
	}
	return Document{name, text(reply[0]), []byte(text(reply[1]))}, nil
}

func (s *redisStore) Documents(ctx context.Context, shelf Shelf) ([]Document, error) {
	versions, err := s.client.HGetAll(ctx, shelfKeys(shelf)[0]).Result()
	var list []Document
	for name, version := range versions {
		list = append(list, Document{Name: name, Version: version})
	}
	slices.SortFunc(list, func(a, b Document) int { return cmp.Compare(a.Name, b.Name) })
	return list, err
}

// changeScript stores a document or, given no data, removes it.
var changeScript = script(`
local name, condition, call, data = unpack(ARGV)
local last = redis.call('HMGET', KEYS[3], 'version', 'created', 'call')
if last[3] == call then return last end
local old = redis.call('HGET', KEYS[1], name)
if not (condition == '' or condition == old or condition == '-' and not old or condition == '*' and old) then return 'stale' end
if not old and not data then return 'missing' end
local version, created = after(last[1]), old and '0' or '1'
redis.call('HSET', KEYS[3], 'version', version, 'created', created, 'call', call)
if data then
  redis.call('HSET', KEYS[1], name, version)
  redis.call('HSET', KEYS[2], name, data)
else
  redis.call('HDEL', KEYS[1], name)
  redis.call('HDEL', KEYS[2], name)
end
return {version, created}`)

func (s *redisStore) PutDocument(ctx context.Context, shelf Shelf, name string, data []byte, ifVersion string) (string, bool, error) {
	reply, err := s.run(ctx, changeScript, shelfKeys(shelf), name, ifVersion, rand.Text(), data)
	if err != nil {
		return "", false, err
	}
	return text(reply[0]), text(reply[1]) == "1", nil
}

func (s *redisStore) DeleteDocument(ctx context.Context, shelf Shelf, name, ifVersion string) error {
	_, err := s.run(ctx, changeScript, shelfKeys(shelf), name, ifVersion, rand.Text())
	return err
}

var announceScript = script(`
local node = cjson.decode(ARGV[1])
node.expires = now + ARGV[2]
redis.call('HSET', KEYS[1], node.id, cjson.encode(node))
local alive = {}
for _, entry in ipairs(redis.call('HVALS', KEYS[1])) do
  local other = cjson.decode(entry)
  if other.expires > now then alive[#alive + 1] = entry else redis.call('HDEL', KEYS[1], other.id) end
end
return alive`)

func (s *redisStore) Announce(ctx context.Context, node Node, term time.Duration) ([]Node, error) {
	encoded, err := json.Marshal(node)
	if err != nil {
		return nil, err
	}
	reply, err := s.run(ctx, announceScript, []string{redisNodes}, encoded, term.Milliseconds())
	nodes := make([]Node, len(reply))
	for i, entry := range reply {
		err = cmp.Or(err, json.Unmarshal([]byte(text(entry)), &nodes[i]))
	}
	return sortedNodes(nodes), err
}
