package store

import (
	"cmp"
	"context"
	"encoding/json"
	"time"
)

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
	if err == nil {
		err = s.checkShelves(ctx)
	}
	return sortedNodes(nodes), err
}
