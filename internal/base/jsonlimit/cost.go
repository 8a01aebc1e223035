package jsonlimit

import "bytes"

// A Cost is written JSON, and adds up about how many bytes decoding that takes at its peak:
// the decoder's copy of the text, the strings, and the objects and items in growing lists.
type Cost int64

func (c *Cost) Write(text []byte) (int, error) {
	const perByte, perObject, perItem = 3, 400, 32
	*c += Cost(perByte*len(text) + perObject*bytes.Count(text, []byte("{")) + perItem*bytes.Count(text, []byte(",")))
	return len(text), nil
}
