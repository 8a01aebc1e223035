package cli

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/kbd/kbd/importers/level"
	"github.com/kbd/kbd/internal/base/loosepath"
	"github.com/kbd/kbd/internal/base/textfile"
	"github.com/kbd/kbd/internal/base/wholefile"
	"github.com/kbd/kbd/internal/base/yamlfile"
	"github.com/kbd/kbd/world"
)

func (a *app) importLevelCommand() *cobra.Command {
	var output, source string
	var dryRun bool
	options := level.Options{Open: loosepath.Reader(level.MaxBytes), List: level.ListFolder}
	cmd := &cobra.Command{
		Use:   "level FILE",
		Short: "Write a level from Tiled, glTF or Godot as the instances of a world file",
		Long: `Write a level from Tiled (.tmx, .tmj), glTF (.gltf, .glb) or Godot (.tscn) as the
instances of a world file. If the output is there already it is brought up to date,
and whatever you have edited in it stays. It remembers --scale, --tiles and --skip
until you give them again: --tiles=false and --skip '' turn those two off.

Tiled: objects are placed at their middles, also in hidden layers; on an isometric map, a tile
object is where it stands. The asset is the first of these: the class or type of the object, its
template or its tile; its name; its tile's image, unless that is an atlas; its template's name.
Groups, tilesets and templates are followed, with their offsets and alignments. Classes' defaults
and enums come from the nearest .tiled-project, from the map's folder upwards.

glTF: the default scene's meshes, GPU instances, rigs and childless empties are placed. The asset
is the node's name, or else its mesh's. A skinned mesh is where its joints are. A mesh that lies
over half a unit to the side of its node, as after applying transforms, is where it is drawn.
Godot's suffixes -col, -convcol, -rigid, -occ and -vehicle are cut from the asset, and nodes with
-noimp, -colonly, -convcolonly, -occonly or -navmesh aren't placed.

Godot: instanced scenes and models, bodies, areas, CSG shapes, meshes, a MultiMesh's copies,
sprites, markers and childless plain nodes are placed. The asset is the name of the scene or the
model, or else of the node, or else of its mesh or texture. res:// is the nearest folder above
the level that has project.godot, and a uid:// outranks a path. An inherited scene has the nodes
of its base, be that a scene or a glTF model. A viewport holds a world, also within user interface.

Solid tiles and doors are always placed; --skip 'wall*' leaves the walls out. --tiles places these too:

  Tiled, on any grid          Tiles with a class, or the property asset
  Godot's GridMap             All, by their names in the MeshLibrary; use --skip for the floor
  Godot 3's square TileMap    Tiles that you have named
  Godot 4's square TileMap    Scenes, and tiles whose custom data has asset or class
    or TileMapLayer`,
		Example: "  kbd import level tavern.tmx -o tavern.yaml\n  kbd import level inn.glb --skip 'Wall*' -o inn.yaml",
		Args:    argCount(1, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if output == "" && (a.json || dryRun) {
				return errors.New("--json and --dry-run tell what becomes of a world file; name it with --output")
			}
			if namesJSON(output) {
				return fmt.Errorf("%s: JSON has no comments to keep the record of an import in; import into a YAML file, and include that", output)
			}
			data, err := readHead(args[0])
			if err != nil {
				return err
			}
			options.NoTiles = cmd.Flags().Changed("tiles") && !options.Tiles
			l, err := level.Read(filepath.ToSlash(args[0]), data, options)
			if err != nil {
				return err
			}
			l.Source = cmp.Or(source, l.Source)
			before, rules, err := openOutput(output)
			if err != nil {
				return err
			}
			after, summary, err := l.Into(before, rules)
			if err != nil {
				return err
			}
			if printProblems(cmd.ErrOrStderr(), summary.Warnings); output == "" {
				return writeBytes(after)(cmd.OutOrStdout())
			}
			if !dryRun && !bytes.Equal(before, after) {
				if err := wholefile.Write(output, 0o666, func(f *os.File) error { return writeBytes(after)(f) }); err != nil {
					return err
				}
			}
			return a.printLevelSummary(cmd.OutOrStdout(), output, summary)
		},
	}
	cmd.Flags().StringVarP(&output, "output", "o", "", "write to this world `file`, or bring it up to date")
	cmd.Flags().BoolVar(&dryRun, "dry-run", false, "only tell what would change")
	cmd.Flags().Float64Var(&options.Scale, "scale", 0, "the `metres` in a tile or a unit (default 1), or in a pixel of Godot's (default 0.01)")
	cmd.Flags().BoolVar(&options.Tiles, "tiles", false, "also place the painted tiles that have a class in Tiled, or a name in Godot, and aren't solid")
	cmd.Flags().StringArrayVar(&options.Skip, "skip", nil, "leave out the layers, objects and nodes whose names fit this `pattern`")
	cmd.Flags().StringVar(&source, "source", "", "the `name` that the world file knows this level by (default the level's file name)")
	return cmd
}

// readHead reads as much of a file as shows whether it is past the limit.
func readHead(path string) ([]byte, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return io.ReadAll(io.LimitReader(f, level.MaxBytes+1))
}

// openOutput reads a world file, or gives nils if there is none or it is empty.
func openOutput(path string) ([]byte, *world.File, error) {
	if info, err := os.Stat(path); path == "" || errors.Is(err, fs.ErrNotExist) || err == nil && info.Size() == 0 && !info.IsDir() {
		return nil, nil, nil
	}
	rules, err := world.Load(path)
	if err != nil {
		return nil, nil, err
	}
	data, err := textfile.ReadFile(path, yamlfile.MaxBytes)
	return data, rules, err
}

func (a *app) printLevelSummary(out io.Writer, path string, s level.Summary) error {
	if a.json {
		warnings := []string{}
		for _, w := range s.Warnings {
			warnings = append(warnings, w.Error())
		}
		return printJSON(out, map[string]any{
			"added": s.Added, "updated": s.Updated, "removed": s.Removed, "unchanged": s.Unchanged, "kept": append([]string{}, s.Kept...), "warnings": warnings,
			"notes": append([]string{}, s.Notes...),
		})
	}
	for _, line := range slices.Concat(s.Notes, s.Kept) {
		fmt.Fprintln(out, printable(line))
	}
	_, err := fmt.Fprintf(out, "%s: %d added, %d updated, %d removed, %d unchanged\n", path, s.Added, s.Updated, s.Removed, s.Unchanged)
	return err
}
