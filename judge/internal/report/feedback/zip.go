package feedback

import (
	"archive/zip"
	"cmp"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

const zipSuffix = ".zip"

// writeZip packs a team's folder beside it. What the teacher added stays out, since it may be private.
func writeZip(dir string) error {
	path := dir + zipSuffix
	// A submission that was left out as team.zip has a folder of that name.
	for info, err := os.Stat(path); err == nil && info.IsDir(); info, err = os.Stat(path) {
		path = strings.TrimSuffix(path, zipSuffix) + "~" + zipSuffix
	}
	return write(path, func(w io.Writer) error {
		archive, folder := zip.NewWriter(w), os.DirFS(dir)
		err := fs.WalkDir(folder, ".", func(name string, entry fs.DirEntry, err error) error {
			if top, _, _ := strings.Cut(name, "/"); !slices.Contains(ownFiles, top) {
				return nil
			} else if err != nil || entry.IsDir() {
				return err
			}
			data, err := fs.ReadFile(folder, name)
			if err != nil {
				return err
			}
			packed, err := archive.CreateHeader(&zip.FileHeader{Name: filepath.Base(dir) + "/" + name, Method: zip.Deflate, Modified: time.Now()})
			if err == nil {
				_, err = packed.Write(data)
			}
			return err
		})
		return cmp.Or(err, archive.Close())
	})
}
