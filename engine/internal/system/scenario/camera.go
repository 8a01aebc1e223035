package scenario

import (
	"cmp"

	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/state"
)

// Camera is the one that the scenario shows, or nil if it has none.
func (d *Run) Camera() *model.Camera {
	switch {
	case len(d.Cameras.All) == 0:
		return nil
	case !d.begun:
		return cmp.Or(d.top().Camera, d.Cameras.All[0])
	}
	return cmp.Or(d.camera, d.Cameras.All[0])
}

// announceCut tells of the camera if it isn't the one that the game last heard of.
func (d *Run) announceCut() {
	if c := d.Camera(); c != nil && c.Name != d.announced {
		d.announced = c.Name
		d.tell(state.CameraCut, c.Name, "", nil)
	}
}

func cameraName(c *model.Camera) string { return cmp.Or(c, &model.Camera{}).Name }
