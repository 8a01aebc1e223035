package host

import (
	"errors"
	"time"

	"github.com/kbd/kbd/affordance"
	"github.com/kbd/kbd/engine"
	"github.com/kbd/kbd/world"
)

// The limits on the assets that a step brings into a world.
const (
	maxNewAssets   = 1000
	maxAssetLength = 1000
)

// Baker bakes a world file by the server's knowledge and corrections.
type Baker func(*world.File) (*affordance.Baked, error)

// newAssets lists the assets that commands name and the world has no class for, each once.
func newAssets(w *engine.World, commands []engine.Command) (assets []string) {
	seen := map[string]bool{"": true}
	for _, c := range commands {
		takesAsset := c.Class == "" && (c.Type == engine.CommandSpawn || c.Type == engine.CommandTransform)
		if takesAsset && !seen[c.Asset] && len(c.Asset) <= maxAssetLength {
			if seen[c.Asset] = true; !w.HasAsset(c.Asset) {
				assets = append(assets, c.Asset)
			}
		}
	}
	return assets
}

// learnAssets gives the world classes for assets, and notes them in the step's record, so that a replay
// doesn't depend on the knowledge. An asset whose class doesn't fit the world is left for its command to refuse.
func (w *hosted) learnAssets(r *record, assets []string, bake Baker, began time.Time) error {
	switch limit := w.host.config.Limits.StepTime; {
	case len(assets) == 0 || bake == nil:
		return nil
	case len(assets) > maxNewAssets:
		return refuse(ErrInvalid, "a step brings at most %d assets that are new to the world, not %d", maxNewAssets, len(assets))
	case time.Since(began) > limit:
		return refuse(ErrInvalid, "the step's new assets took longer than %v, which kbd serve --max-step-time sets, so none of it was applied; send fewer", limit)
	}
	var text []byte
	classes, err := affordance.BakeAssets(w.state.world.Rules(), assets, bake)
	if err == nil {
		text, err = classes.Marshal()
	}
	if err == nil {
		err = w.state.addClasses(string(text))
	}
	switch _, unfit := errors.AsType[world.Problems](err); {
	case err == nil:
		r.Classes = append(r.Classes, string(text))
		return nil
	case !unfit:
		return err
	case len(assets) == 1:
		return nil
	}
	if err := w.learnAssets(r, assets[:len(assets)/2], bake, began); err != nil {
		return err
	}
	return w.learnAssets(r, assets[len(assets)/2:], bake, began)
}

func (s *state) addClasses(text string) error {
	classes, err := world.Parse("a spawned asset's class", []byte(text))
	if err != nil {
		return err
	}
	return s.world.AddClasses(classes)
}
