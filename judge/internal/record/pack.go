package record

import (
	"bytes"
	"compress/gzip"
	"io"
)

// plainRequestBytes is the most that a record keeps of requests as they are.
const plainRequestBytes = 256 << 10

// Pack compresses the requests if they are large, as a board that is sent at
// every turn makes them.
func (p *Play) Pack() {
	size := 0
	for _, request := range p.Requests {
		size += len(request)
	}
	if size <= plainRequestBytes {
		return
	}
	var packed bytes.Buffer
	writer := gzip.NewWriter(&packed)
	for _, request := range p.Requests { // writing to memory can't fail
		writer.Write(request)
		writer.Write([]byte("\n"))
	}
	writer.Close()
	p.Requests, p.PackedRequests = nil, packed.Bytes()
}

// Unpack undoes Pack.
func (p *Play) Unpack() error {
	if p.PackedRequests == nil {
		return nil
	}
	reader, err := gzip.NewReader(bytes.NewReader(p.PackedRequests))
	if err != nil {
		return err
	}
	lines, err := io.ReadAll(reader)
	for line := range bytes.Lines(lines) {
		p.Requests = append(p.Requests, line[:len(line)-1])
	}
	p.PackedRequests = nil
	return err
}
