package store

import (
	"context"
	"crypto/sha1" //nolint:gosec // It guards against accidents, and is the hash that Redis's scripts have.
	"encoding/hex"
	"fmt"
	"hash/crc32"
	"strconv"
	"strings"
)

// Redis can lose or roll back each of a world's keys by itself, so they are tied
// together by a chain of checksums. It starts with the SHA-1 of the snapshot, and each
// record of the journal carries the SHA-1 of the sum before it and its own bytes. The
// head has the last sum. That counts only if sum_serial is the head's serial, since a
// node that knows only format 1 may have written since.

// writeScript checks all that could fail before it writes, because Redis doesn't undo
// a script that fails halfway. Its first write is one that a full Redis refuses.
// Events that don't fit the head any more are dropped, and their readers are told so.
var writeScript = script(`
local token, serial, epoch, events, running, snapshot, forget, records, writers = unpack(ARGV, 1, 9)
if not holds(token) then return 'fenced' end
local h = info()
local written, sum, summed, count = unpack(redis.call('HMGET', KEYS[1], 'written', 'sum', 'sum_serial', 'records'))
local stamp = redis.sha1hex(table.concat(ARGV, ' '))
if written == stamp then return {} end
if (tonumber(h[1]) or 0) + 1 ~= tonumber(serial) then return 'fenced' end
if snapshot ~= '' then
  sum, count = redis.sha1hex(snapshot), 0
elseif redis.call('EXISTS', KEYS[2]) == 0 then
  return 'damaged'
elseif summed ~= h[1] then
  sum, count = redis.sha1hex(redis.call('GET', KEYS[2])), redis.call('XLEN', KEYS[3])
  for _, entry in ipairs(redis.call('XRANGE', KEYS[3], '-', '+')) do sum = redis.sha1hex(sum .. entry[2][2]) end
else
  local last = redis.call('XREVRANGE', KEYS[3], '+', '-', 'COUNT', 1)[1]
  if redis.call('XLEN', KEYS[3]) ~= tonumber(count) or last and (last[2][4] or sum) ~= sum then return 'damaged' end
end
local sums = {}
for i = 1, tonumber(records) do
  sum = redis.sha1hex(sum .. ARGV[9 + i])
  sums[i] = sum
end
redis.call('HSET', KEYS[1], 'serial', serial, 'epoch', epoch, 'events', events, 'running', running, 'written', stamp,
  'writers', writers, 'writers_epoch', epoch, 'sum', sum, 'sum_serial', serial, 'records', count + records)
if h[2] ~= epoch then redis.call('UNLINK', KEYS[4]) end
if snapshot ~= '' then
  redis.call('SET', KEYS[2], snapshot)
  redis.call('UNLINK', KEYS[3])
end
for i = 1, #sums do redis.call('XADD', KEYS[3], '*', 'record', ARGV[9 + i], 'sum', sums[i]) end
if forget ~= '0' then redis.pcall('XTRIM', KEYS[4], 'MINID', whole(forget + 1)) end
for i = 10 + records, #ARGV, 3 do
  local add = {'XADD', KEYS[4], ARGV[i] .. '-0', 'events', ARGV[i + 1], 'sum', ARGV[i + 2]}
  if type(redis.pcall(unpack(add))) == 'table' then
    redis.call('UNLINK', KEYS[4])
    redis.call(unpack(add))
  end
end
return {}`)

func (s *redisStore) Write(ctx context.Context, l Lease, w Write) error {
	args := []any{l.Token, w.Serial, w.Epoch, w.Events, w.Running, w.Snapshot, w.Forget, len(w.Journal), w.Writers}
	for _, record := range w.Journal {
		args = append(args, record)
	}
	for _, c := range w.Chunks {
		args = append(args, c.End, c.Data, chunkSum(w.Epoch, c))
	}
	_, err := s.run(ctx, writeScript, worldKeys(l.World), args...)
	return err
}

func chunkSum(epoch string, c Chunk) string {
	return strconv.FormatUint(uint64(crc32.Update(checksum([]byte(epoch)), castagnoli, c.Data)), 16)
}

// chainSum gives the checksum that follows another, which is empty for a snapshot's.
func chainSum(before string, data []byte) string {
	hash := sha1.New() //nolint:gosec // As above.
	hash.Write([]byte(before))
	hash.Write(data)
	return hex.EncodeToString(hash.Sum(nil))
}

// A streamEntry is a record or a chunk. Format 1 gave it no sum.
type streamEntry struct {
	Chunk
	sum string
}

func entriesOf(reply any) (entries []streamEntry) {
	for _, e := range items(reply) {
		end, _, _ := strings.Cut(text(items(e)[0]), "-")
		fields := fieldsOf(items(e)[1])
		entries = append(entries, streamEntry{Chunk{number(end), []byte(fields["record"] + fields["events"])}, fields["sum"]})
	}
	return entries
}

var readScript = script(`
local h = info()
if not h[1] then return 'missing' end
local sum, summed = unpack(redis.call('HMGET', KEYS[1], 'sum', 'sum_serial'))
return {h, redis.call('GET', KEYS[2]), redis.call('XRANGE', KEYS[3], '-', '+'), summed == h[1] and sum}`)

func (s *redisStore) Read(ctx context.Context, id string) (Stored, error) {
	keys := worldKeys(id)
	reply, err := s.run(ctx, readScript, keys)
	if err != nil {
		return Stored{}, err
	} else if reply[1] == nil {
		return Stored{}, damaged("Redis has lost the key %s", keys[1])
	}
	stored := Stored{Head: infoOf(id, reply[0]).Head, Snapshot: []byte(text(reply[1]))}
	sum, entries := chainSum("", stored.Snapshot), entriesOf(reply[2])
	for _, record := range entries {
		if sum = chainSum(sum, record.Data); record.sum != "" && record.sum != sum {
			break
		}
		stored.Journal = append(stored.Journal, record.Data)
	}
	if stored.Epoch == "" {
		stored.Loss = fmt.Sprintf("Redis has lost the key %s, so its last steps may be missing", keys[0])
	} else if len(stored.Journal) < len(entries) || reply[3] != nil && text(reply[3]) != sum {
		stored.Loss = fmt.Sprintf("Redis has lost steps: the keys %s don't fit together", strings.Join(keys[:3], ", "))
	}
	return stored, nil
}

var eventsScript = script(`
local h = info()
if not h[1] then return 'missing' end
return {h, redis.call('XRANGE', KEYS[4], ARGV[1], h[3] or '0', 'COUNT', ARGV[2])}`)

// Events leaves out the chunks that are damaged or of another epoch.
func (s *redisStore) Events(ctx context.Context, id string, after int64, most int) (head Head, chunks []Chunk, _ error) {
	reply, err := s.run(ctx, eventsScript, worldKeys(id), after+1, most)
	if err != nil {
		return head, nil, err
	}
	head = infoOf(id, reply[0]).Head
	for _, e := range entriesOf(reply[1]) {
		if e.sum == "" || e.sum == chunkSum(head.Epoch, e.Chunk) {
			chunks = append(chunks, e.Chunk)
		}
	}
	return head, chunks, nil
}
