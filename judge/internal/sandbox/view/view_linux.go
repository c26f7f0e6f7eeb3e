// Package view builds read-only root folders that hold only what one program may
// read. The caller must be privileged in mount and pid namespaces of its own.
package view

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sys/unix"

	"botarena/judge/internal/sandbox/access"
)

// Scratch is where a program finds its scratch folder in a view.
const Scratch = "/run/scratch"

const noPrivileges = unix.MS_NOSUID | unix.MS_NODEV

// Prepare cuts this namespace's mounts off from the machine's, mounts its own
// /proc, and makes the folder work a place for views.
func Prepare(work string) error {
	if err := mount("", "/", "", unix.MS_REC|unix.MS_SLAVE, ""); err != nil {
		return err
	}
	if err := mount("proc", "/proc", "proc", noPrivileges|unix.MS_NOEXEC, ""); err != nil {
		return err
	}
	if err := mount("tmpfs", work, "tmpfs", noPrivileges, "mode=700"); err != nil {
		return err
	}
	return mount("", work, "", unix.MS_UNBINDABLE, "")
}

// A Plan describes a view.
type Plan struct {
	Readable access.Set
	// Copied lies in the folder Copy, and is shown as if that were the root.
	Copied access.Set
	Copy   string
	// Dir is the working directory, which exists even if it is not readable.
	Dir string
	// Output, if set, is where Copy will show a writable folder.
	Output string
	// Proc asks for a /proc with the processes that the viewer may trace. That
	// is safe only under Landlock. Without it there is just /proc/self/exe, which
	// leads to Executable, for the dynamic loader.
	Proc       bool
	Executable string
}

// Paths lists what the view shows, by its place there.
func (p Plan) Paths() []string {
	paths := append(p.Readable.Paths(), p.Dir, p.Output)
	for _, path := range p.Copied.Paths() {
		paths = append(paths, strings.TrimPrefix(path, p.Copy))
	}
	return paths
}

// mounts yields each tree and its place in the view.
func (p Plan) mounts(yield func(source, path string) bool) {
	for i, source := range slices.Concat(p.Readable.Trees, p.Copied.Trees) {
		path := source
		if i >= len(p.Readable.Trees) {
			path = strings.TrimPrefix(source, p.Copy)
		}
		if !yield(source, path) {
			return
		}
	}
}

// Build makes the view in the empty folder root.
func Build(root string, plan Plan) (err error) {
	if err := mount("tmpfs", root, "tmpfs", noPrivileges, "mode=755"); err != nil {
		return err
	}
	defer func() {
		if err != nil {
			Remove(root)
		}
	}()
	// Everything is created before anything is mounted, so that nothing can be
	// created in the machine's own folders.
	if err := createPaths(root, plan); err != nil {
		return err
	}
	for source, path := range plan.mounts {
		if err := mount(source, root+path, "", unix.MS_BIND|unix.MS_REC, ""); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	if plan.Proc {
		if err := mount("proc", root+"/proc", "proc", noPrivileges|unix.MS_NOEXEC, "hidepid=ptraceable"); err != nil {
			return err
		}
	}
	readOnly := unix.MountAttr{Attr_set: unix.MOUNT_ATTR_RDONLY | unix.MOUNT_ATTR_NOSUID, Propagation: unix.MS_PRIVATE}
	return os.NewSyscallError("mount_setattr", unix.MountSetattr(unix.AT_FDCWD, root, unix.AT_RECURSIVE, &readOnly))
}

// createPaths creates the view's mount points and links.
func createPaths(root string, plan Plan) error {
	folders := append([]string{Scratch, "/proc", plan.Dir, plan.Output}, plan.Readable.Split...)
	var files []string
	for _, split := range plan.Copied.Split {
		folders = append(folders, strings.TrimPrefix(split, plan.Copy))
	}
	for source, path := range plan.mounts {
		if info, err := os.Stat(source); err != nil {
			continue
		} else if info.IsDir() {
			folders = append(folders, path)
		} else {
			folders, files = append(folders, filepath.Dir(path)), append(files, path)
		}
	}
	links := map[string]string{
		"/dev/fd":    "/proc/self/fd",
		"/dev/stdin": "fd/0", "/dev/stdout": "fd/1", "/dev/stderr": "fd/2",
	}
	for _, alias := range access.ScratchAliases {
		links[alias] = Scratch // unless it is already a folder, on the way to something readable
	}
	if !plan.Proc {
		links["/proc/self/exe"] = plan.Executable
	}
	for path, target := range plan.Readable.Links {
		links[path] = target
	}
	for path, target := range plan.Copied.Links {
		links[strings.TrimPrefix(path, plan.Copy)] = target
	}
	for path := range links {
		folders = append(folders, filepath.Dir(path))
	}

	slices.Sort(folders)
	for _, path := range slices.Compact(folders) {
		if err := os.MkdirAll(root+path, 0o755); err != nil {
			return err
		}
	}
	for _, path := range files {
		// Were the file opened for writing, a child that is being started could copy
		// the descriptor, and the view could not then be made read-only.
		if err := unix.Mknod(root+path, unix.S_IFREG|0o644, 0); err != nil && err != unix.EEXIST {
			return &os.PathError{Op: "mknod", Path: root + path, Err: err}
		}
	}
	for path, target := range links {
		if err := os.Symlink(target, root+path); err != nil && !errors.Is(err, fs.ErrExist) {
			return err
		}
	}
	return nil
}

// Copy shows the view at the folder root too, with a new scratch folder that
// has room for so many bytes and files, and with the folder output, if set, writable.
func Copy(view, root, output string, bytes int64, files int) error {
	if err := mount(view, root, "", unix.MS_BIND|unix.MS_REC, ""); err != nil {
		return err
	}
	err := mount("tmpfs", root+Scratch, "tmpfs", noPrivileges, fmt.Sprintf("mode=700,size=%d,nr_inodes=%d", bytes, files))
	if err == nil && output != "" {
		err = mount(output, root+output, "", unix.MS_BIND, "")
	}
	if err != nil {
		Remove(root)
	}
	return err
}

// Remove undoes Prepare, Build or Copy.
func Remove(root string) { unix.Unmount(root, unix.MNT_DETACH) }

func mount(source, target, kind string, flags uintptr, options string) error {
	if err := unix.Mount(source, target, kind, flags, options); err != nil {
		return &os.PathError{Op: "mount", Path: target, Err: err}
	}
	return nil
}
