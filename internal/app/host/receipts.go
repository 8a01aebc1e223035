package host

import (
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"reflect"

	"github.com/kbd/kbd/engine"
)

// A world remembers its last KeptKeys idempotency keys, or fewer if their results
// come to more than keptResultBytes.
const (
	KeptKeys        = 4096
	keptResultBytes = 8 << 20
)

// digest stands for values of any size.
func digest(values ...any) string {
	hash := sha256.New()
	_ = json.NewEncoder(hash).Encode(values) // They came as JSON.
	return base64.RawURLEncoding.EncodeToString(hash.Sum(nil)[:12])
}

// Once makes the repetition of a request harmless, unless Key is empty.
type Once struct {
	Key string
	// Request is all that was asked, in any form. It tells a repetition from another use of the key.
	Request any
}

func (o Once) digests(kind string) (key, request string) {
	if o.Key == "" {
		return "", ""
	}
	return digest(o.Key), digest(kind, o.Request)
}

var errKeyReused = refuse(ErrInvalid, "this Idempotency-Key has been used for a different request")

// A receipt is enough to answer a repeated request as the first was answered.
type receipt struct {
	Key     string `json:"k"`
	Request string `json:"q"`
	Tick    int64  `json:"t,omitempty"`
	// The events lie in the log after From, which is -1 if that log has been replaced.
	From   int64 `json:"f,omitempty"`
	Events int   `json:"e,omitempty"`
	// Results has those that say more than ok, by their command's index. As a map it would take ten times the memory.
	Results json.RawMessage `json:"r,omitempty"`
	// Report is that of a migration.
	Report json.RawMessage `json:"m,omitempty"`
	// Idle marks a step with no commands and no time, which does no harm if it is applied twice.
	Idle bool `json:"i,omitempty"`
}

func newReceipt(r record, out engine.StepResult, from int64) *receipt {
	kept := &receipt{Key: r.Key, Request: r.Request, Tick: out.Tick, From: from, Events: len(out.Events), Idle: r.Time == 0 && len(r.Commands) == 0}
	telling := map[int]engine.CommandResult{}
	for i, result := range out.Results {
		if !reflect.DeepEqual(result, engine.CommandResult{OK: true}) {
			telling[i] = result
		}
	}
	if len(telling) > 0 {
		kept.Results, _ = json.Marshal(telling) // They hold only text.
	}
	return kept
}

// results gives one for each of the step's commands.
func (r *receipt) results(commands int) (all []engine.CommandResult, err error) {
	var telling map[int]engine.CommandResult
	if r.Results != nil {
		err = json.Unmarshal(r.Results, &telling)
	}
	for i := range commands {
		result, told := telling[i]
		result.OK = result.OK || !told
		all = append(all, result)
	}
	return all, err
}

func (r *receipt) size() int { return len(r.Results) + len(r.Report) }

// receipts are stored as a list, oldest first.
type receipts struct {
	list  []*receipt
	byKey map[string]*receipt
	size  int
}

// add gives the receipts that it drops to make room.
func (rs *receipts) add(r *receipt) (dropped []*receipt) {
	if rs.byKey == nil {
		rs.byKey = map[string]*receipt{}
	}
	rs.list, rs.byKey[r.Key], rs.size = append(rs.list, r), r, rs.size+r.size()
	for len(rs.list) > KeptKeys || rs.size > keptResultBytes && len(rs.list) > 1 {
		oldest := rs.list[0]
		delete(rs.byKey, oldest.Key)
		rs.list[0], rs.list, rs.size, dropped = nil, rs.list[1:], rs.size-oldest.size(), append(dropped, oldest)
	}
	return dropped
}

// remember keeps a receipt. The tick that a step follows exposes a late repetition only once time has passed,
// so until then the keys of dropped receipts are kept too.
func (s *state) remember(r *receipt) {
	now := s.world.Tick()
	if s.KeysFrom <= now {
		s.Spent = nil
	}
	for _, dropped := range s.Receipts.add(r) {
		s.KeysFrom = max(s.KeysFrom, dropped.Tick+1)
		if dropped.Tick == now && !dropped.Idle {
			if s.Spent == nil {
				s.Spent = map[string]bool{}
			}
			s.Spent[dropped.Key] = true
		}
	}
}

// checkFollows refuses a step with an unknown key that names another tick than the world's.
// On the server's clock the world moves on by itself, so an earlier tick will do.
func (s *state) checkFollows(after int64) error {
	switch now := s.world.Tick(); {
	case after == now:
		return nil
	case after < s.KeysFrom:
		return refuse(ErrExpired, "the step follows tick %d, but the world is at tick %d, and no longer knows whether it has applied this step", after, now)
	case after > now || !s.Clock.Server:
		return refuse(ErrStale, "the step follows tick %d, but the world is at tick %d; nothing was applied", after, now)
	}
	return nil
}

// find gives nil for a key that is new.
func (s *state) find(key, request string) (*receipt, error) {
	r := s.Receipts.byKey[key]
	if s.Spent[key] {
		return nil, refuse(ErrExpired, "the request with this Idempotency-Key has been applied, but its answer is no longer kept")
	} else if r != nil && r.Request != request {
		return nil, errKeyReused
	}
	return r, nil
}

func (rs *receipts) MarshalJSON() ([]byte, error) { return json.Marshal(rs.list) }

func (rs *receipts) UnmarshalJSON(data []byte) error {
	var list []receipt
	err := json.Unmarshal(data, &list)
	for _, r := range list {
		rs.add(&r)
	}
	return err
}

// forgetEvents is for a state that goes on under a new epoch.
func (s *state) forgetEvents() {
	s.Events = 0
	for _, r := range s.Receipts.list {
		r.From = -1
	}
}
