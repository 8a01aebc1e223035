package memory

import "reflect"

// ReserveText is [Reserve] for encoding a value. A name is held once however often the value
// repeats it, so the encoding can be far larger than the value.
func ReserveText(value any) (release func()) {
	if Limit() == 0 {
		return func() {}
	}
	const copies = 4 // A buffer that grows by doubling, and what is copied out of it.
	return Reserve(copies * textBytes(reflect.ValueOf(value)))
}

// textBytes adds up the strings in a value, but for those in unexported fields.
func textBytes(v reflect.Value) (n int64) {
	switch v.Kind() {
	case reflect.String:
		return int64(v.Len())
	case reflect.Pointer, reflect.Interface:
		return textBytes(v.Elem())
	case reflect.Slice:
		if v.Type().Elem().Kind() <= reflect.Complex128 { // Booleans and numbers
			return 0
		}
		for i := range v.Len() {
			n += textBytes(v.Index(i))
		}
	case reflect.Map:
		for entry := v.MapRange(); entry.Next(); {
			n += textBytes(entry.Key()) + textBytes(entry.Value())
		}
	case reflect.Struct:
		for i := range v.NumField() {
			if field := v.Field(i); field.CanInterface() {
				n += textBytes(field)
			}
		}
	}
	return n
}
