package world_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/kbd/kbd/world"
)

func TestIncludingLibrariesByName(t *testing.T) {
	libraries := map[string]string{
		"base": "classes: {thing: {}}", "left": "include: [base]", "right": "include: [base, std]",
		"rival": "classes: {thing: {}}", "hen": "include: [egg]", "egg": "include: [hen]",
	}
	for include, want := range map[string]string{
		"left, right": "<nil>", "base, rival": "neither file includes the other", "hen": `egg:2:11: can't include "hen": it includes itself`,
		"../secret": `level:2:11: can't include "../secret": none`, "x": "the limit is 100 included files",
	} {
		f, err := world.ParseWith("level", []byte("kbd: 1\ninclude: ["+include+"]"), func(name string) ([]byte, error) {
			if text, ok := libraries[name]; ok {
				return []byte("kbd: 1\n" + text), nil
			} else if name[0] == 'x' {
				return []byte("kbd: 1\ninclude: [x" + name + "]"), nil
			}
			return nil, errors.New("none")
		})
		if !strings.Contains(fmt.Sprint(err), want) || err == nil && len(f.Classes) < len(world.Std().Classes) {
			t.Errorf("%s: got %v, want %s", include, err, want)
		}
	}
}
