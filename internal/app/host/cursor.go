package host

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/kbd/kbd/internal/app/store"
)

// A cursor is a place in a world's event log, written as NAME-COUNT. COUNT is the
// number of events before it, and NAME is that of the writer of the last of them.
//
// The first writer's name is the log's epoch. Each later owner of the world writes
// under a new name, and the head lists where each began. So a cursor stays good when
// another node takes over. But if the store loses events, whatever is written in
// their place has another writer, and a cursor into the lost part never fits again.

// maxWriters bounds the list in a head. Past it, the oldest writer's cursors expire.
const maxWriters = 64

// A writer wrote the events after the first from, up to where the next one began.
type writer struct {
	name string
	from int64
}

// writersOf reads Head.Writers, which holds a NAME-FROM for each writer after the first.
func writersOf(head store.Head) []writer {
	list := []writer{{name: head.Epoch}}
	for field := range strings.FieldsSeq(head.Writers) {
		name, count, _ := strings.Cut(field, "-")
		from, _ := strconv.ParseInt(count, 10, 64) // A damaged one only makes cursors expire.
		list = append(list, writer{name, from})
	}
	return list
}

// withWriter gives a head whose next events are by the named writer.
func withWriter(head store.Head, name string) store.Head {
	list := writersOf(head)
	if list[len(list)-1].name == name {
		return head
	}
	list = slices.DeleteFunc(list[1:], func(w writer) bool { return w.from == head.Events }) // It wrote no event.
	if list = append(list, writer{name, head.Events}); len(list) > maxWriters {
		list[1].from, list = list[0].from, list[1:]
	}
	fields := make([]string, len(list))
	for i, w := range list {
		fields[i] = fmt.Sprintf("%s-%d", w.name, w.from)
	}
	head.Writers = strings.Join(fields, " ")
	return head
}

// writerAt names the writer of the event that a count ends with.
func writerAt(head store.Head, count int64) string {
	for _, w := range slices.Backward(writersOf(head)) {
		if w.from < count {
			return w.name
		}
	}
	return head.Epoch
}

// cursor gives the place after count events.
func cursor(head store.Head, count int64) string {
	return writerAt(head, count) + "-" + strconv.FormatInt(count, 10)
}
