package level

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/kbd/kbd/world"
)

// godotModel is a 3D file that a scene instances or inherits.
type godotModel struct {
	file   string
	root   *node // Nil if it can't be read.
	err    error
	things []*thing // What it would place as a level.
	// These are from its .import file.
	scale   float64
	skipped map[string]bool // By the loose names of nodes.
	noHints bool            // Whether the suffixes of names count for nothing.
}

func isModel(name string) bool {
	return isGLTF(name) || hasExtension(name, ".blend", ".fbx", ".dae", ".obj")
}

func isGLTF(name string) bool { return hasExtension(name, ".gltf", ".glb") }

func (f *godotFiles) model(file string) *godotModel {
	if f.models[file] == nil {
		m := &godotModel{file: file, scale: 1, skipped: map[string]bool{}}
		f.models[file], m.err = m, f.readModel(m)
	}
	return f.models[file]
}

func (f *godotFiles) readModel(m *godotModel) error {
	if !isGLTF(m.file) {
		return errors.New("of models, kbd reads only glTF")
	}
	if f.modelBytes > MaxBytes || len(f.models) > maxFiles {
		return errPastLimits
	}
	data, err := f.peek(m.file)
	if err != nil {
		return err
	}
	if bytes.HasPrefix(data, []byte("glTF")) && len(data) >= 16 {
		f.modelBytes += min(len(data), int(binary.LittleEndian.Uint32(data[12:])))
	} else {
		f.modelBytes += len(data)
	}
	r := newReader(m.file, Options{Open: f.Open})
	r.meshCopies = f.meshCopies
	root, file := r.gltfTree(data)
	if f.meshCopies = r.meshCopies; root == nil {
		return r.problems.Err()
	}
	if slices.Contains(file.ExtensionsUsed, "GODOT_single_root") && len(root.children) == 1 {
		root = root.children[0]
	}
	if f.readImportSettings(m); !m.noHints {
		applyImportHints(root, false)
	}
	r.scene(root)
	m.root, m.things = root, r.things
	return nil
}

func (f *godotFiles) readImportSettings(m *godotModel) {
	data, _ := f.peek(m.file + ".import") // Without one, Godot's defaults hold.
	sections, _ := parseScene(m.file+".import", data, "remap")
	for _, s := range sections {
		if scale, ok := s.values["nodes/root_scale"].(float64); ok && scale > 0 {
			m.scale = scale
		}
		m.noHints = m.noHints || s.values["nodes/use_name_suffixes"] == false
		resources, _ := s.values["_subresources"].(map[string]any)
		nodes, _ := resources["nodes"].(map[string]any)
		for key, value := range nodes {
			if settings, _ := value.(map[string]any); settings["import/skip_import"] == true {
				m.skipped[looseName(path.Base(strings.TrimPrefix(key, "PATH:")))] = true
			}
		}
	}
}

var (
	notInNodeName = regexp.MustCompile(`[.:@/"%]`)
	notLetter     = regexp.MustCompile(`[^\pL\d]+`)
	undrawnHint   = regexp.MustCompile(`(?i)[-_$](?:colonly|convcolonly|occonly|navmesh)([-_. \d]*)$`)
)

// looseName is the same for a model's node and for what any release of Godot calls it. It starts with a slash, so
// it can't clash with a real name.
func looseName(name string) string {
	return "/" + notLetter.ReplaceAllString(trimImportHint(undrawnHint.ReplaceAllString(name, "$1")), "")
}

// expand makes the nodes of a model the children of its instance.
func (g *godotReader) expand(n *godotNode, pos world.Pos) {
	m := n.model
	if m == nil {
		return
	}
	if m.root == nil {
		warnf(&g.problems, pos, "%s can't be read, so what it holds is missing: %v", m.file, m.err)
	}
	if n.expanded {
		return
	}
	if n.expanded, n.missing = true, m.root == nil; n.missing {
		return
	}
	owner, taken := max(n.owner, len(g.loading))+1, map[string]int{}
	var adopt func(parent *godotNode, children []*node)
	adopt = func(parent *godotNode, children []*node) {
		for _, from := range children {
			// Godot numbers the nodes of one name throughout a model.
			name := notInNodeName.ReplaceAllString(cmp.Or(from.name, from.asset, "Node"), "_")
			if taken[name]++; taken[name] > 1 {
				name = fmt.Sprint(name, taken[name])
			}
			if m.skipped[looseName(name)] || !g.countCopied(10+len(from.properties)+len(from.copies)) {
				continue
			}
			child, scaled := newGodotNode(), *from
			for i := range 3 {
				scaled.local[i][3] *= m.scale
			}
			if m.scale != 1 {
				scaled.scaleMesh(m.scale)
			}
			child.name, child.owner, child.imported, child.pos = name, owner, &scaled, n.pos
			parent.add(child)
			parent.byName[looseName(name)] = cmp.Or(parent.byName[looseName(name)], child)
			adopt(child, from.children)
		}
	}
	added := n.children
	n.children = nil
	adopt(n, m.root.children)
	n.children = append(n.children, added...)
}

// scaleMesh scales all that a node draws, and not the node.
func (n *node) scaleMesh(k float64) {
	by := scaling(vector{k, k, k})
	n.corners, n.copies = slices.Clone(n.corners), slices.Clone(n.copies)
	for i := range n.corners {
		n.corners[i] = n.corners[i].times(k)
	}
	for i := range n.copies {
		n.copies[i] = by.mul(n.copies[i]).mul(by.inverse())
	}
	if n.pivot != nil {
		n.pivot = new(by.mul(*n.pivot))
	}
}
