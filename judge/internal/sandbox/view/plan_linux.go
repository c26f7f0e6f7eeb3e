package view

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sys/unix"

	"botarena/judge/internal/paths"
	"botarena/judge/internal/sandbox/access"
)

// A Plan describes what one program sees.
type Plan struct {
	Readable access.Set
	// Common is what most plans have in Readable.
	Common access.Set
	// Copied lies in the folder Copy, and is shown as if that were the root.
	Copied access.Set
	Copy   string
	// Dir is the working directory, which exists even if it is not readable.
	Dir string
	// Output, if set, is a writable folder.
	Output string
	// Proc asks for a /proc with the processes that the viewer may trace. That
	// is safe only under Landlock. Without it there is just /proc/self/exe, which
	// leads to Executable, for the dynamic loader.
	Proc       bool
	Executable string
}

// Paths lists what the plan shows, by its place in a view.
func (p Plan) Paths() []string {
	paths := append(p.Readable.Paths(), p.Dir, p.Output)
	for _, path := range p.Copied.Paths() {
		paths = append(paths, strings.TrimPrefix(path, p.Copy))
	}
	return paths
}

// A Layout is the steps that make an empty view show a plan. The common ones come first.
type Layout []step

type step struct {
	action       action
	path, source string
	// These tell a source from another that has taken its name.
	device, inode uint64
}

type action int

const (
	makeFolder action = iota
	makeFile
	makeLink
	mountProc
	mountReadOnly
	mountWritable
)

// Layout looks at the plan's files, and leaves out those that have gone.
func (p Plan) Layout() Layout {
	d := draft{made: map[string]bool{"/": true, ".": true}}
	d.create(makeFolder, Scratch, "")
	d.create(makeFolder, "/proc", "")
	links := map[string]string{"/dev/fd": "/proc/self/fd", "/dev/stdin": "fd/0", "/dev/stdout": "fd/1", "/dev/stderr": "fd/2"}
	if p.Proc {
		d.steps = append(d.steps, step{action: mountProc, path: "/proc"})
	} else {
		links["/proc/self/exe"] = p.Executable
	}
	for _, alias := range access.ScratchAliases {
		links[alias] = Scratch
	}
	usual := maps.Clone(links)
	maps.Copy(usual, p.Common.Links)
	maps.Copy(links, p.Readable.Links)
	for path, target := range p.Copied.Links {
		links[strings.TrimPrefix(path, p.Copy)] = target
	}
	// A folder on the way to something wins over a link, so no step passes through one.
	shown := append(p.Paths(), Scratch)
	maps.DeleteFunc(links, func(link, _ string) bool {
		return slices.ContainsFunc(shown, func(path string) bool { return path != link && paths.Within(path, link) })
	})
	for _, path := range slices.Concat(p.Readable.Trees, p.Readable.Split, []string{p.Dir, p.Output}) {
		delete(links, path)
	}
	for _, path := range slices.Concat(p.Copied.Trees, p.Copied.Split) {
		delete(links, strings.TrimPrefix(path, p.Copy))
	}

	linkPaths := slices.Sorted(maps.Keys(links))
	for _, common := range []bool{true, false} {
		for _, path := range p.Readable.Trees {
			if slices.Contains(p.Common.Trees, path) == common {
				d.mount(mountReadOnly, path, path)
			}
		}
		for _, path := range linkPaths {
			if (usual[path] == links[path]) == common {
				d.create(makeLink, path, links[path])
			}
		}
	}
	for _, path := range append([]string{p.Dir}, p.Readable.Split...) {
		d.create(makeFolder, path, "")
	}
	for _, path := range p.Copied.Split {
		d.create(makeFolder, strings.TrimPrefix(path, p.Copy), "")
	}
	for _, source := range p.Copied.Trees {
		d.mount(mountReadOnly, strings.TrimPrefix(source, p.Copy), source)
	}
	d.mount(mountWritable, p.Output, p.Output)
	return d.steps
}

// A draft is a Layout in the making.
type draft struct {
	steps Layout
	made  map[string]bool
}

// create makes path, and the folders above it, unless it is there already.
func (d *draft) create(a action, path, source string) {
	if path != "" && !d.made[path] {
		d.made[path] = true
		d.create(makeFolder, filepath.Dir(path), "")
		d.steps = append(d.steps, step{action: a, path: path, source: source})
	}
}

func (d *draft) mount(a action, path, source string) {
	var stat unix.Stat_t
	if unix.Stat(source, &stat) != nil {
		return
	}
	point := makeFile
	if stat.Mode&unix.S_IFMT == unix.S_IFDIR {
		point = makeFolder
	}
	d.create(point, path, "")
	d.steps = append(d.steps, step{a, path, source, stat.Dev, stat.Ino})
}
