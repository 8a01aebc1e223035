package textfile

import (
	"fmt"
	"io"
	"os"
)

// ReadFile reads a file's bytes, and refuses more than limit of them, also from a pipe or device that has no end.
func ReadFile(path string, limit int64) ([]byte, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	if info, err := f.Stat(); err == nil && info.IsDir() {
		return nil, fmt.Errorf("%s: this is a folder, and a file is needed", path)
	} else if err == nil && info.Size() > limit {
		return nil, tooLarge(path, limit)
	}
	return ReadAll(path, f, limit)
}

// ReadAll is [ReadFile] for a stream. The name is for errors.
func ReadAll(name string, r io.Reader, limit int64) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(r, limit+1))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	if int64(len(data)) > limit {
		return nil, tooLarge(name, limit)
	}
	return data, nil
}

func tooLarge(name string, limit int64) error {
	return fmt.Errorf("%s: the file is larger than %s", name, Size(limit))
}

// Size words a limit in the largest unit that divides it: "64 MiB".
func Size(bytes int64) string {
	unit := "bytes"
	for _, larger := range []string{"KiB", "MiB", "GiB"} {
		if bytes == 0 || bytes%1024 != 0 {
			break
		}
		bytes, unit = bytes/1024, larger
	}
	return fmt.Sprintf("%d %s", bytes, unit)
}
