package kb

import "github.com/klauspost/compress/zstd"

// Seed returns the taxonomy as the bytes of wordnet.seed.
func (t *Taxonomy) Seed() ([]byte, error) { return t.encode(zstd.SpeedBestCompression) }
