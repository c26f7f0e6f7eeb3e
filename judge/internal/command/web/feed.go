package web

import (
	"bytes"
	"fmt"
	"net/http"
	"slices"
	"sync"
	"sync/atomic"
	"time"
)

// A feed holds the latest event of each name. Each is a whole state, never a
// change, so a page that connects late, or again, has missed nothing.
type feed struct {
	mutex    sync.Mutex
	events   []event // oldest first
	serial   int
	changed  chan struct{} // closed at the next Show
	closing  chan struct{}
	watchers atomic.Int64
	visited  atomic.Bool
}

type event struct {
	serial int
	name   string
	data   []byte
}

func newFeed() *feed { return &feed{changed: make(chan struct{}), closing: make(chan struct{})} }

// Show sends a line of JSON to every page, now and as each connects. It never waits for one.
func (f *feed) Show(name string, data []byte) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	if slices.ContainsFunc(f.events, func(e event) bool { return e.name == name && bytes.Equal(e.data, data) }) {
		return
	}
	f.serial++
	f.events = append(slices.DeleteFunc(slices.Clone(f.events), func(e event) bool { return e.name == name }), event{f.serial, name, data})
	close(f.changed)
	f.changed = make(chan struct{})
}

// stream sends server-sent events until the page or the server goes.
func (f *feed) stream(w http.ResponseWriter, r *http.Request) {
	f.watchers.Add(1)
	defer f.watchers.Add(-1)
	f.visited.Store(true)
	control := http.NewResponseController(w)
	control.SetReadDeadline(time.Time{})
	w.Header().Set("Content-Type", "text/event-stream")
	fmt.Fprint(w, "retry: 500\n\n")
	for sent, closed := 0, false; ; {
		f.mutex.Lock()
		events, changed := f.events, f.changed
		f.mutex.Unlock()
		control.SetWriteDeadline(time.Now().Add(patience))
		for _, e := range events {
			if e.serial > sent {
				fmt.Fprintf(w, "event: %s\ndata: %s\n\n", e.name, e.data)
				sent = e.serial
			}
		}
		if closed {
			fmt.Fprint(w, "event: closed\ndata: true\n\n")
		}
		if control.Flush() != nil || closed {
			return
		}
		select {
		case <-changed:
		case <-f.closing:
			closed = true
		case <-r.Context().Done():
			return
		}
	}
}
