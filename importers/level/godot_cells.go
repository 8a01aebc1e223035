package level

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"encoding/binary"
	"errors"
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// godotCell is one cell of a GridMap or a TileMap, whose twelve bytes are read as six numbers.
type godotCell [6]int16

const cellBytes = 12

// cellData gives the packed cells of each layer of a TileMap, a TileMapLayer or a GridMap.
func (n *godotNode) cellData() (layers []call) {
	for _, key := range slices.Sorted(maps.Keys(n.values)) {
		value := n.values[key]
		if data, ok := value.(map[string]any); ok && key == "data" {
			value = data["cells"]
		}
		if packed, ok := value.(call); ok && (key == "data" || key == "tile_map_data" || strings.HasSuffix(key, "tile_data")) {
			layers = append(layers, packed)
		}
	}
	return layers
}

func (c call) hasBytes() bool { return strings.Contains(c.name, "Byte") }

func (c call) cellCount() int {
	if c.hasBytes() {
		return c.length() / cellBytes
	}
	return c.length() * 4 / cellBytes
}

// cells unpacks 32-bit numbers, or bytes of which the first two are a version.
func (c call) cells() ([]godotCell, error) {
	var data []byte
	if text := strings.TrimSpace(c.packed); strings.HasPrefix(text, `"`) {
		var err error
		if data, err = base64.StdEncoding.DecodeString(strings.Trim(text, `"`)); err != nil {
			return nil, errDamaged
		}
	} else if text != "" {
		for item := range strings.SplitSeq(text, ",") {
			v, err := strconv.ParseInt(strings.TrimSpace(item), 10, 64)
			if err != nil {
				return nil, errDamaged
			}
			if c.hasBytes() {
				data = append(data, byte(v))
			} else {
				data = binary.LittleEndian.AppendUint32(data, uint32(v))
			}
		}
	}
	if c.hasBytes() {
		data = data[min(2, len(data)):]
	}
	if len(data)%cellBytes != 0 {
		return nil, errDamaged
	}
	cells := make([]godotCell, len(data)/cellBytes)
	return cells, binary.Read(bytes.NewReader(data), binary.LittleEndian, cells)
}

// painted makes children of the cells of a GridMap or a TileMap that are in a walker's way, and counts the others.
// With Options.Tiles it places all that have a name.
func (g *godotReader) painted(n *node, from *godotNode) {
	if g.skips(n.name, n.properties) {
		return
	}
	layers, left := from.cellData(), 0
	for _, layer := range layers {
		left += layer.cellCount()
	}
	why := "unless you ask for tiles"
	if g.Tiles {
		why = "since nothing names their tiles"
	}
	if left > 0 && g.countCopied(left) {
		placed, err := g.placeCells(n, from, layers)
		if left -= placed; err != nil {
			why, n.missing = fmt.Sprintf("since %v", err), true
		}
	}
	g.tallies.add(fmt.Sprintf("cells that are painted with a %s are left out, %s", from.kind, why), n.name, left, n.pos)
}

// A cellReader says what is in a cell.
type cellReader func(godotCell) paintedCell

type paintedCell struct {
	index []int16 // Its column and row, or x, y and z.
	local transform
	size  vector
	tile  *node // Nil if nothing names it.
	// collides is set for a flat tile with a collision shape. A GridMap's has shapes instead, each as the points that bound it.
	collides bool
	shapes   [][]vector
}

// placeCells gives how many cells it has placed.
func (g *godotReader) placeCells(n *node, from *godotNode, layers []call) (placed int, _ error) {
	if from.resource == nil {
		return 0, nil
	}
	set, err := g.load(from.resource)
	if err != nil {
		return 0, err
	}
	var read cellReader
	switch {
	case from.kind == "GridMap":
		read = g.gridCells(from, set)
	case slices.ContainsFunc([]any{set.values["tile_shape"], from.values["mode"]}, func(v any) bool { return v != nil && v != 0.0 }),
		from.values["cell_half_offset"] != nil && from.values["cell_half_offset"] != 2.0:
		return 0, errors.New("kbd reads only square grids")
	case from.values["tile_data"] == nil:
		read = g.tileCells(set, n)
	case from.values["format"] == nil:
		return 0, errors.New("they are in the format of Godot 3.0; save the scene again")
	default:
		read = g.godot3Cells(from, set)
	}
	walls, isWalls := map[int]*wallCells{}, from.kind != "GridMap" && isSolid(wallLayerName.MatchString(n.bare), n.properties)
	for _, layer := range layers {
		cells, err := layer.cells()
		if err != nil {
			return placed, err
		}
		for _, c := range cells {
			if cell := read(c); len(n.children) <= maxThings && g.placeCell(n, cell, isWalls, walls) {
				placed++
			}
		}
	}
	origin := read(godotCell{})
	n.children = append(n.children, mergedWalls(n, walls, origin.local.origin(), origin.size)...)
	return placed, nil
}

// placeCell makes a child of a cell, or adds it to the walls of its level. It reports false if the cell is left out.
func (g *godotReader) placeCell(n *node, cell paintedCell, isWalls bool, walls map[int]*wallCells) bool {
	var child node
	if cell.tile != nil {
		child = *cell.tile
	}
	barrier := g.barriers.of(child.bare)
	child.blocks = isSolid(isWalls || cell.collides || barrier == wallBarrier, child.properties)
	if !child.blocks && (cell.tile == nil || !g.Tiles && barrier != doorBarrier) {
		return false
	}
	var index []int
	for _, i := range cell.index {
		index, child.name = append(index, int(i)), child.name+fmt.Sprint("_", i)
	}
	child.role, child.name, child.local, child.pos = prefab, child.bare+child.name, cell.local.mul(cmp.Or(child.local, identity)), n.pos
	switch isWall := child.blocks && (cell.tile == nil || barrier == wallBarrier); {
	case !isWall:
		if barrier.height(child.blocks) > 0 {
			child.box = cell.size
		}
		n.children = append(n.children, &child)
	case cell.tile != nil && g.skips(child.name, child.properties):
	case len(cell.shapes) > 0:
		for _, points := range cell.shapes {
			corners := make([]vector, len(points))
			for i, p := range points {
				corners[i] = cell.local.apply(p)
			}
			lo, hi := bounds(corners)
			n.children = append(n.children, wallNode(n, index, lo, hi))
		}
	default:
		level := 0
		if len(index) == 3 {
			level = index[1]
		}
		walls[level] = cmp.Or(walls[level], &wallCells{})
		walls[level].add(g.reader, index[0], index[len(index)-1])
	}
	return true
}

func tileNamed(name any) *node {
	if text, _ := name.(string); text != "" {
		return &node{bare: trimImportHint(trimCopyNumber(text))}
	}
	return nil
}

// gridCells reads x, y, z, nothing, the item of a MeshLibrary, and one of the 24 ways to turn a cube.
func (g *godotReader) gridCells(from *godotNode, library *godotResource) cellReader {
	const quarter = math.Pi / 2
	size := vector{2, 2, 2}
	if given := g.numbers(from, "cell_size"); len(given) == 3 {
		size = vector(given)
	}
	sides := []transform{identity, axisRotation(0, quarter), axisRotation(0, 2*quarter), axisRotation(0, -quarter), axisRotation(1, quarter), axisRotation(2, 2*quarter).mul(axisRotation(1, -quarter))}
	shapes := map[int16][][]vector{}
	return func(c godotCell) paintedCell {
		var middle vector
		for i, axis := range []string{"x", "y", "z"} {
			if middle[i] = float64(c[i]) * size[i]; from.values["cell_center_"+axis] != false {
				middle[i] += size[i] / 2
			}
		}
		way := c[5] & 31 % 24
		local := translation(middle).mul(axisRotation(2, float64(way%4)*quarter)).mul(sides[way/4])
		if _, known := shapes[c[4]]; !known {
			shapes[c[4]] = g.itemShapes(library, uint16(c[4]))
		}
		return paintedCell{index: c[:3], local: local, size: size, tile: tileNamed(library.values[fmt.Sprintf("item/%d/name", uint16(c[4]))]), shapes: shapes[c[4]]}
	}
}

// onGrid is the transform of a square cell. From the lowest bit, its flips are horizontal, vertical and diagonal.
func onGrid(c godotCell, size []float64, flips uint16) transform {
	degrees := map[uint16]float64{0b101: 90, 0b011: 180, 0b110: 270}[flips&7]
	return translation(vector{(float64(c[0]) + 0.5) * size[0], 0, (float64(c[1]) + 0.5) * size[1]}).mul(axisRotation(1, -degrees*math.Pi/180))
}

// unnamedTile matches Godot 3's default name for a tile: its atlas and a number.
var unnamedTile = regexp.MustCompile(`\.\w+ \d+$`)

// godot3Cells reads x, y, and a tile's number with its flips in the top three bits.
func (g *godotReader) godot3Cells(from *godotNode, set *godotResource) cellReader {
	size := g.numbers(from, "cell_size")
	if len(size) != 2 {
		size = []float64{64, 64}
	}
	return func(c godotCell) paintedCell {
		id := int(c[3]&0x1fff)<<16 | int(uint16(c[2]))
		name, _ := set.values[fmt.Sprint(id, "/name")].(string)
		if unnamedTile.MatchString(name) {
			name = ""
		}
		return paintedCell{index: c[:2], local: onGrid(c, size, uint16(c[3])>>13), size: vector{size[0], 0, size[1]}, tile: tileNamed(name), collides: hasGodot3Shape(set, id, c)}
	}
}

// tileCells reads x, y, a source of tiles, a place in its atlas, and an alternative or a scene with its flips above the twelfth bit.
func (g *godotReader) tileCells(set *godotResource, n *node) cellReader {
	size := g.numbers(&godotNode{name: n.name, values: set.values, pos: set.pos}, "tile_size")
	if len(size) != 2 {
		size = []float64{16, 16}
	}
	tiles := map[[4]int16]paintedCell{}
	return func(c godotCell) paintedCell {
		id := [4]int16{c[2], c[3], c[4], c[5] & 0xfff}
		cell, known := tiles[id]
		if !known {
			cell.tile, cell.collides = g.tile(set, id)
			tiles[id], n.missing = cell, n.missing || cell.tile != nil && cell.tile.uncertainty != certain
		}
		cell.index, cell.local, cell.size = c[:2], onGrid(c, size, uint16(c[5])>>12), vector{size[0], 0, size[1]}
		return cell
	}
}

// tile gives a tile of Godot 4 if it is a scene, or its custom data has an asset or a class. Otherwise it gives
// nil. It also reports whether the tile is solid, by a collision polygon or by its custom data.
func (g *godotReader) tile(set *godotResource, id [4]int16) (_ *node, collides bool) {
	source := set.others.find(set.values[fmt.Sprint("sources/", id[0])])
	if source == nil {
		return nil, false
	}
	if scene := set.others.find(source.values[fmt.Sprintf("scenes/%d/scene", id[3])]); scene != nil {
		root := g.instance(set.file, scene.text("path"), scene.text("uid"), scene.pos)
		tile := &node{bare: stem(root.scene), properties: root.properties(), local: g.transform(root)}
		if root.missing {
			tile.uncertainty = unknownKind
		}
		return tile, false
	}
	var properties []property
	for i := 0; g.countCopied(1); i++ {
		name, ok := set.values[fmt.Sprintf("custom_data_layer_%d/name", i)].(string)
		if !ok {
			break
		}
		properties = append(properties, flatten(name, source.values[fmt.Sprintf("%d:%d/%d/custom_data_%d", id[1], id[2], id[3], i)])...)
	}
	if collides = isSolid(hasPolygon(source, id), properties); !declaresKind(properties) {
		return nil, collides
	}
	return &node{bare: cmp.Or(find(properties, "asset").value, find(properties, "class").value), properties: properties}, collides
}
