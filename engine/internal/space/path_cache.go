package space

import (
	"slices"
	"sync"
)

// maxCachedPaths is how many paths a floor plan keeps. Past it, all are forgotten.
const maxCachedPaths = 4096

// pathCache keeps the paths that were found, since a plan's walks are rehearsed several times before they are made.
type pathCache struct {
	lock  sync.Mutex
	paths map[[2]Vec][]*cachedPath // By the start and the first end.
	count int
}

// cachedPath holds for whoever gets the same answers from the doors that its search asked.
type cachedPath struct {
	starts, ends []Stand
	doors        map[*Solid]bool
	path         []Vec
}

// Path finds the shortest way from a point, by one of its stands, to one of some others. It lists the points
// at which the way turns, from the first of those stands to the last, and is nil if there is none.
func (p *FloorPlan) Path(from Vec, starts, ends []Stand, opens Opens) []Vec {
	if !p.connects(starts, ends, opens) {
		return nil
	}
	c, key := &p.cache, [2]Vec{from, ends[0].At}
	c.lock.Lock()
	known := c.paths[key]
	c.lock.Unlock()
	for _, old := range slices.Backward(known) {
		if old.fits(starts, ends, opens) {
			return slices.Clone(old.path)
		}
	}
	found := &cachedPath{starts: starts, ends: ends, doors: map[*Solid]bool{}}
	found.path = p.search(from, starts, ends, func(door *Solid) bool {
		if _, asked := found.doors[door]; !asked {
			found.doors[door] = !opens.stops(door)
		}
		return found.doors[door]
	})
	c.lock.Lock()
	defer c.lock.Unlock()
	if c.count++; c.paths == nil || c.count > maxCachedPaths {
		c.paths, c.count = map[[2]Vec][]*cachedPath{}, 1
	}
	c.paths[key] = append(c.paths[key], found)
	return slices.Clone(found.path)
}

func (c *cachedPath) fits(starts, ends []Stand, opens Opens) bool {
	if !slices.Equal(c.starts, starts) || !slices.Equal(c.ends, ends) {
		return false
	}
	for door, wasOpen := range c.doors {
		if opens.stops(door) == wasOpen {
			return false
		}
	}
	return true
}
