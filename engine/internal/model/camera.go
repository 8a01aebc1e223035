package model

import "github.com/kbd/kbd/world"

// Camera is a point of view that a scenario can cut to. The engine only passes it on.
type Camera struct {
	Name string
	// At is its position or, with Follow, its offset from that instance.
	At Point
	// It looks at the instance LookAt or, if that is empty, at the point Towards.
	Follow, LookAt string
	Towards        Point
	FOV            Value // Degrees from the picture's bottom to its top.
}

const defaultFOV = 45 * One

func (c *scenarioCompiler) camera(d *world.Camera) {
	name := d.Name
	camera := &Camera{
		Name: name.Value, Follow: c.subject(d.Follow), LookAt: c.subject(d.LookAt), FOV: c.read.number(d.FOV, degree, defaultFOV),
		At: c.read.point("at", name.Pos, d.At, Metre), Towards: c.read.point("towards", name.Pos, d.Towards, Metre),
	}
	c.m.Scenario.Cameras.add(name.Value, camera)
	if camera.FOV < One || camera.FOV > 170*One {
		c.problems.Addf(d.FOV.Pos, "fov is between 1 and 170 degrees, not %s", d.FOV.Value)
	}
	aimed := d.LookAt.IsSet() || d.Towards != nil
	switch {
	case d.LookAt.IsSet() && d.Towards != nil:
		c.problems.Addf(name.Pos, "a camera has look_at or towards, not both")
	case !d.Follow.IsSet() && (d.At == nil || !aimed):
		c.problems.Addf(name.Pos, "the camera %s needs follow, or else at and one of look_at and towards", name.Value)
	case !aimed:
		camera.LookAt = camera.Follow
	}
	if d.At == nil {
		// Above, and on the side that an unturned thing faces.
		camera.At = Point{0, -5 * One, 4 * One}
		if c.m.Up == 1 {
			camera.At = Point{0, 4 * One, 5 * One}
		}
	}
}

// subject gives the id of the instance that a camera follows or looks at.
func (c *scenarioCompiler) subject(t world.Text) string {
	if player := c.m.Scenario.Player; t.Value == "player" && player != "" {
		return player
	} else if t.IsSet() {
		c.exprs.named(t)
	}
	return t.Value
}

// cut finds the camera that a context or a trigger names, if it names one.
func (c *scenarioCompiler) cut(name world.Text) *Camera {
	if !name.IsSet() {
		return nil
	}
	return c.m.Scenario.Cameras.Find("camera", name, c.problems)
}
