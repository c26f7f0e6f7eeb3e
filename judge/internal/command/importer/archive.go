package importer

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/bzip2"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"strings"
	"unicode/utf8"

	"github.com/mholt/archives"
)

var errFormat = errors.New("it is damaged, needs a password, or is not a zip, tar, 7z or rar archive: send a plain zip")

// listArchive goes by the content, since names are often wrong.
func (u *unpacker) listArchive(data []byte) (entries []entry, err error) {
	if bytes.HasPrefix(data, []byte("PK")) {
		archive, _ := zip.NewReader(bytes.NewReader(data), int64(len(data)))
		if archive == nil {
			return nil, errFormat
		}
		return listZip(archive), nil
	}
	defer func() {
		if recover() != nil { // a decoder's panic must cost this team alone
			entries, err = nil, errFormat
		}
	}()
	format, _, _ := archives.Identify(context.Background(), "", bytes.NewReader(data))
	extractor, ok := format.(archives.Extractor)
	if !ok {
		return nil, errFormat
	}
	// These formats are read from start to end, so even what is skipped costs time, and counts.
	left, listed := maxBytes-u.bytes, 0
	err = extractor.Extract(context.Background(), bytes.NewReader(data), func(_ context.Context, f archives.FileInfo) error {
		e := entry{path: spell(f.NameInArchive), mode: f.Mode(), size: f.Size()}
		header, _ := f.Header.(*tar.Header)
		if f.LinkTarget != "" || header != nil && header.Typeflag == tar.TypeLink {
			e.mode = fs.ModeSymlink
		}
		left, listed = left-max(e.size, 0), listed+1
		switch {
		case left < 0:
			return errTooLarge
		case listed > maxListed:
			return errTooManyFiles
		case isClutter(e.path) && !escapes(e.path):
			u.bytes += e.size // unpack counts those that it reads
		case e.mode.IsRegular():
			e.open = func() (io.ReadCloser, error) { return f.Open() }
			content, err := e.read(maxBytes)
			if err != nil {
				return err
			}
			e.open = func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(content)), nil }
		}
		entries = append(entries, e)
		return nil
	})
	for _, limit := range []error{errTooLarge, errTooManyFiles} {
		if errors.Is(err, limit) {
			return nil, limit
		}
	}
	if err != nil {
		return nil, errFormat
	}
	return entries, nil
}

const bzip2Method = 12

var otherMethods = map[uint16]string{9: "Deflate64", 14: "LZMA", 93: "Zstandard", 95: "XZ", 98: "PPMd"}

func listZip(archive *zip.Reader) (entries []entry) {
	archive.RegisterDecompressor(bzip2Method, func(r io.Reader) io.ReadCloser { return io.NopCloser(bzip2.NewReader(r)) })
	for _, f := range archive.File {
		name := unicodeName(f)
		e := entry{spell(name), f.Mode(), int64(min(f.UncompressedSize64, 1<<60)), f.Modified, f.Open}
		if strings.HasSuffix(name, `\`) {
			e.mode = fs.ModeDir
		}
		var cause error
		if f.Flags&1 != 0 {
			cause = packingError("it needs a password")
		} else if method := otherMethods[f.Method]; method != "" {
			cause = packingError(fmt.Sprintf("it is packed with %s", method))
		}
		if cause != nil {
			e.open = func() (io.ReadCloser, error) { return nil, cause }
		}
		entries = append(entries, e)
	}
	return entries
}

// A packingError is one that sending the same archive again would not cure.
type packingError string

func (e packingError) Error() string { return string(e) }

// unicodeName prefers the name in Info-ZIP's extra field, which packers add to one in a local code page.
func unicodeName(f *zip.File) string {
	const unicodePath = 0x7075
	for extra := f.Extra; len(extra) >= 4; {
		id, end := binary.LittleEndian.Uint16(extra), min(len(extra), 4+int(binary.LittleEndian.Uint16(extra[2:])))
		field := extra[4:end] // a version, the sum of the name that it replaces, and the name
		if id == unicodePath && len(field) > 5 && utf8.Valid(field[5:]) &&
			binary.LittleEndian.Uint32(field[1:]) == crc32.ChecksumIEEE([]byte(f.Name)) {
			return string(field[5:])
		}
		extra = extra[end:]
	}
	return f.Name
}
