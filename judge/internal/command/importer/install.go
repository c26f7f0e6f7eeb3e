package importer

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"syscall"
)

// replacedName is the folder, among the bots, for the versions that an import took away.
const replacedName = ".replaced"

func (t tree) digest() string {
	sum := sha256.New()
	for _, name := range t.paths() {
		fmt.Fprintf(sum, "%q %t %d\n", name, t[name].executable, len(t[name].data))
		sum.Write(t[name].data)
	}
	return fmt.Sprintf("%x", sum.Sum(nil))
}

// install puts a team's folder in place whole, or not at all.
func (im *importer) install(team *Team, files tree) error {
	stage, err := os.MkdirTemp(im.Into, ".importing-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(stage)
	folder := filepath.Join(stage, team.Name)
	if err := os.Mkdir(folder, 0o777); err != nil {
		return err
	}
	for name, f := range files {
		if err := f.create(filepath.Join(folder, name)); err != nil {
			return err
		}
	}
	team.Status = added
	if _, err := os.Lstat(im.path(team.Name)); err == nil {
		team.Status = replaced
	}
	if err := im.moveAside(team); err != nil {
		return err
	}
	return os.Rename(folder, im.path(team.Name))
}

func (f file) create(path string) error {
	mode := fs.FileMode(0o666)
	if f.executable {
		mode = 0o777
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	out, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	_, err = out.Write(f.data)
	return cmp.Or(err, out.Close())
}

// isBadName reports whether writing a file failed for its name, and not for the disk.
func isBadName(err error) bool {
	code, _ := errors.AsType[syscall.Errno](err)
	return slices.Contains([]syscall.Errno{syscall.EEXIST, syscall.ENOTDIR, syscall.EISDIR, syscall.ENAMETOOLONG, syscall.EINVAL, syscall.EILSEQ}, code)
}

// moveAside keeps a team's folder, if it has one, where it doesn't play.
func (im *importer) moveAside(team *Team) error {
	if _, err := os.Lstat(im.path(team.Name)); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err := os.MkdirAll(im.path(replacedName), 0o777); err != nil {
		return err
	}
	for n := 1; ; n++ {
		kept := im.path(replacedName, fmt.Sprintf("%s.%d", team.Name, n))
		if _, err := os.Lstat(kept); err != nil {
			team.Actions = append(team.Actions, "moved its earlier folder to "+kept)
			return os.Rename(im.path(team.Name), kept)
		}
	}
}
