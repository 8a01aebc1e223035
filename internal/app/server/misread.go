package server

import (
	"bytes"
	"fmt"
)

// withCurlHint names the likely cause when a compressed file can't be read. curl -d drops
// line ends and zero bytes, of which every save and backup has some in its first ten.
func withCurlHint(start []byte, err error) error {
	if start = start[:min(len(start), gzipHeaderBytes)]; bytes.HasPrefix(start, []byte(gzipMagic)) && !bytes.Contains(start, []byte{0}) {
		return fmt.Errorf("%w; it lacks some of its bytes, so if it came by curl -d, use --data-binary", err)
	}
	return err
}

const (
	gzipMagic       = "\x1f\x8b"
	gzipHeaderBytes = 10
)
