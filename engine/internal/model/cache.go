package model

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"runtime"
	"slices"
	"sync"
	"weak"

	"github.com/kbd/kbd/world"
)

// A Cache lets models with the same rules share their compiled classes, services and goals.
// It keeps rules only while some model uses them. It is safe for concurrent use, and a nil
// Cache compiles everything afresh.
type Cache struct {
	entries sync.Map // From a cacheKey to a weak.Pointer[sharedRules].
}

type cacheKey [sha256.Size]byte

// sharedRules is a file's compiled rules, with what the checks of another level need.
type sharedRules struct {
	rules         *Model
	builders      []*classBuilder
	reads         []roleRead
	relationUses  []world.Text
	relationsMade map[int]bool
	text          func() ([]byte, error)
}

// Compile is the package's Compile, but for the warnings about rules that it has compiled before.
func (cache *Cache) Compile(f *world.File) (*Model, world.Problems) {
	if cache == nil {
		return Compile(f)
	}
	key := rulesKey(f)
	if shared := cache.get(key); shared != nil {
		if m := shared.withLevel(f); m != nil {
			return m, nil
		}
	}
	c := compileFile(f)
	m, problems := c.finish(f, true)
	if m != nil {
		cache.put(key, c)
	}
	return m, problems
}

// CompileText compiles the text of a model's rules, as [Model.RulesText] gives it.
func (cache *Cache) CompileText(name string, text []byte) (*Model, error) {
	key := cacheKey(sha256.Sum256(text))
	if shared := cache.get(key); shared != nil {
		return shared.model(), nil
	}
	f, err := world.Parse(name, text)
	if err != nil {
		return nil, err
	}
	c := compileFile(f)
	m, problems := c.finish(f, false)
	if m != nil && cache != nil {
		cache.put(key, c)
	}
	return m, problems.Err()
}

func (cache *Cache) get(key cacheKey) *sharedRules {
	if cache != nil {
		if entry, ok := cache.entries.Load(key); ok {
			return entry.(weak.Pointer[sharedRules]).Value()
		}
	}
	return nil
}

// put stores the rules, and only as much of the compiler as the checks of a level need.
func (cache *Cache) put(key cacheKey, c *compiler) {
	rules := *c.m
	rules.ForgetLevel()
	rules.Relations = rules.Relations.clone()
	for _, d := range c.classes.builders {
		d.members, d.allMembers = nil, nil
	}
	c.m.shared = &sharedRules{
		rules: &rules, builders: c.classes.builders, text: sync.OnceValues(rules.Rules.Marshal),
		reads: c.uses.reads, relationUses: c.uses.relationUses, relationsMade: c.uses.relationsMade,
	}
	entry := weak.Make(c.m.shared)
	cache.entries.Store(key, entry)
	runtime.AddCleanup(c.m.shared, func(key cacheKey) { cache.entries.CompareAndDelete(key, entry) }, key)
}

// model gives a model of the rules alone. A running world adds to its relations, so those are its own.
func (shared *sharedRules) model() *Model {
	m := *shared.rules
	m.Relations, m.shared = m.Relations.clone(), shared
	return &m
}

// withLevel compiles a file's instances and relations. It gives nil if they have
// mistakes, or if the instances that the rules name aren't as they were.
func (shared *sharedRules) withLevel(f *world.File) *Model {
	c := newCompiler(shared.model())
	c.m.Instances, c.classes.builders = Names[*Instance]{}, shared.builders
	c.uses.reads, c.uses.relationUses, c.uses.relationsMade = shared.reads, shared.relationUses, maps.Clone(shared.relationsMade)
	c.level.compile(f)
	m, _ := c.finish(f, true)
	if m == nil || !reflect.DeepEqual(m.Rules.Instances, shared.rules.Rules.Instances) ||
		slices.ContainsFunc(m.Rules.Instances, func(i *world.Instance) bool { return m.Named[i.ID.Value] && m.Instances.Get(i.ID.Value).Copies() > 0 }) {
		return nil
	}
	m.Rules = shared.rules.Rules
	return m
}

// RulesText writes Rules as a world file.
func (m *Model) RulesText() ([]byte, error) {
	if m.shared != nil {
		return m.shared.text()
	}
	return m.Rules.Marshal()
}

func (n Names[T]) clone() Names[T] {
	return Names[T]{slices.Clone(n.Names), slices.Clone(n.All), maps.Clone(n.index)}
}

// rulesKey is the same for files whose rules compile alike, positions included. Of the
// level it takes the instances with rules of their own, and the types of relation in their order.
func rulesKey(f *world.File) cacheKey {
	rules := *f
	rules.Instances = slices.DeleteFunc(slices.Clone(f.Instances), func(i *world.Instance) bool { return !hasOverrides(i) })
	rules.Relations = nil
	hash, seen := sha256.New(), map[string]bool{}
	for _, r := range f.Relations {
		if len(r) > 1 && !seen[r[1].Value] {
			seen[r[1].Value] = true
			fmt.Fprintf(hash, "%q", r[1].Value)
		}
	}
	enc, std := json.NewEncoder(hash), stdDefinitions()
	for field, section := range reflect.ValueOf(rules).Fields() {
		fmt.Fprint(hash, field.Name)
		if section.Kind() != reflect.Slice || section.Type().Elem().Kind() != reflect.Pointer {
			_ = enc.Encode(section.Interface()) // A file holds only text and plain numbers.
			continue
		}
		for _, definition := range section.Seq2() {
			if std[definition.Pointer()] {
				fmt.Fprintf(hash, "%x ", definition.Pointer())
			} else {
				_ = enc.Encode(definition.Interface())
			}
		}
	}
	return cacheKey(hash.Sum(nil))
}

// stdDefinitions has the addresses of the generic library's definitions, which never change.
var stdDefinitions = sync.OnceValue(func() map[uintptr]bool {
	all := map[uintptr]bool{}
	for _, section := range reflect.ValueOf(*world.Std()).Fields() {
		if section.Kind() == reflect.Slice && section.Type().Elem().Kind() == reflect.Pointer {
			for _, definition := range section.Seq2() {
				all[definition.Pointer()] = true
			}
		}
	}
	return all
})
