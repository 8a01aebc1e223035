package cli

import (
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/kbd/kbd/importers/level"
	"github.com/kbd/kbd/internal/base/loosepath"
)

func (a *app) exportLevelCommand() *cobra.Command {
	var output string
	var force bool
	cmd := &cobra.Command{
		Use:   "level WORLD [KIT…]",
		Short: "Write a world's instances as a glTF or Godot scene",
		Long: `Write a world's instances as a scene: glTF (.glb, .gltf), which holds the kits' meshes,
or Godot 4's (.tscn), which refers to their files. A box stands for what no kit has.
'kbd import level' gives the same level back.`,
		Example: "  kbd export level fixtures/kitchen.yaml -o kitchen.glb",
		Args:    argCount(1, 1000),
		RunE: func(cmd *cobra.Command, args []string) error {
			extension := strings.ToLower(filepath.Ext(output))
			if extension != ".glb" && extension != ".gltf" && extension != ".tscn" {
				return errors.New("name an --output that ends in .glb, .gltf or .tscn")
			}
			if err := mayWrite(output, force); err != nil {
				return err
			}
			text, file, err := openLevel(args[0])
			if err != nil {
				return err
			}
			assets, err := readKits(cmd, args[1:])
			if err != nil {
				return err
			}
			scene, err := level.NewExport(text, file, modelFinder(assets))
			if err != nil {
				return err
			}
			var data []byte
			if extension == ".tscn" {
				data = scene.Godot(godotReference(output))
			} else if data, err = scene.GLTF(loosepath.Reader(level.MaxBytes), extension == ".glb"); err != nil {
				return err
			}
			printProblems(cmd.ErrOrStderr(), scene.Warnings)
			return exportTo(output, writeBytes(data))
		},
	}
	cmd.Flags().StringVarP(&output, "output", "o", "", "write to this `file`")
	cmd.Flags().BoolVar(&force, "force", false, "replace the output if it exists")
	return cmd
}

// mayWrite refuses an output that has something in it, unless that is forced.
func mayWrite(output string, force bool) error {
	switch info, err := os.Stat(output); {
	case err == nil && info.IsDir():
		return fmt.Errorf("%s is a folder; name a file", output)
	case err == nil && info.Mode().IsRegular() && info.Size() > 0 && !force:
		return fmt.Errorf("%s exists; choose another --output, or replace it with --force", output)
	}
	return nil
}

// modelFinder finds an asset's file by its name in its kit, by that with the kit's name before it, or by its file's
// name with or without extensions.
func modelFinder(assets []kitAsset) func(string) string {
	bare := func(name string) string {
		name, _, _ = strings.Cut(path.Base(strings.ToLower(name)), ".")
		return name
	}
	files := map[string]string{}
	for _, keyOf := range []func(kitAsset) string{
		func(a kitAsset) string { return a.Name }, func(a kitAsset) string { return path.Join(a.Kit, a.Name) },
		func(a kitAsset) string { return path.Base(a.Name) }, func(a kitAsset) string { return bare(a.Name) },
	} {
		for _, a := range assets {
			if old := files[keyOf(a)]; old == "" || !level.CanMeasure(old) && level.CanMeasure(a.file) {
				files[keyOf(a)] = filepath.ToSlash(a.file)
			}
		}
	}
	return func(name string) string {
		for _, key := range []string{name, path.Base(name), bare(name)} {
			if file := files[key]; file != "" {
				return file
			}
		}
		return ""
	}
}

// godotReference names files as a scene at output does: from the folder of its project, or else from its own.
func godotReference(output string) func(string) string {
	start, _ := filepath.Abs(filepath.Dir(output)) // Without it, paths stay as they were given.
	base, prefix := start, ""
	for folder := start; prefix == "" && folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
		if _, err := os.Stat(filepath.Join(folder, "project.godot")); err == nil {
			base, prefix = folder, "res://"
		}
	}
	return func(file string) string {
		if relative, err := relativePath(base, file); err == nil {
			return prefix + relative
		}
		return file
	}
}
