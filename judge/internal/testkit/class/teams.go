// Package class invents a class of 25 teams with the habits of real ones, and
// writes what each course site would hand their teacher.
package class

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"

	samplebots "botarena/sample-bots"
)

// Files maps paths to contents. In an archive, a path that ends in @ is a link.
type Files map[string]string

// A Team is one student's submission. Its bot plays Clock.
type Team struct {
	Name    string
	Files   Files
	Earlier Files // an attempt that crashes
	Late    bool
	Broken  bool // its code can't play
}

// Teams is the class. Nothing in it has a run bit, as after most downloads.
func Teams() []Team {
	starter, err := samplebots.Starters.ReadFile("python/greedy.py")
	check(err)
	// python differs from the starter, and from every other call, in how it plays.
	python := func(n int) string {
		return strings.NewReplacer("CHANCE_STEERED = 70", fmt.Sprint("CHANCE_STEERED = ", 40+6*n), "MAX_KEPT = 30", fmt.Sprint("MAX_KEPT = ", 1+n%5)).Replace(string(starter))
	}
	notebook, err := json.Marshal(map[string]any{"nbformat": 4, "nbformat_minor": 4, "metadata": map[string]any{}, "cells": []map[string]any{
		{"cell_type": "markdown", "metadata": map[string]any{}, "source": []string{"# Our bot"}},
		{"cell_type": "code", "metadata": map[string]any{}, "outputs": []any{}, "execution_count": nil, "source": slices.Collect(strings.Lines(python(9)))},
	}})
	check(err)
	const pdf, crashes = "%PDF-1.4\n% An invented report.\n", "raise SystemExit('the first attempt')\n"
	crlf := func(s string) string { return strings.ReplaceAll(s, "\n", "\r\n") }
	return []Team{
		{Name: "Amber", Files: Files{"my_bot.py": python(1)}},
		{Name: "Azure", Files: Files{"clock bot (final).py": python(2)}},
		{Name: "Beige", Files: Files{"main.py": "import strategy\n\nstrategy.main()\n", "strategy.py": python(3)}},
		{Name: "Bronze", Files: Files{"project.zip": Zip(Files{
			"project/final/main.py": python(4), "project/report.pdf": pdf, "project/.DS_Store": "\x00", "__MACOSX/project/final/._main.py": "\x00",
			"project/.venv/pyvenv.cfg": "home = /usr/bin\n", "project/.venv/bin/python@": "/usr/bin/python3", "project/.venv/lib/site-packages/pip/main.py": crashes,
		})}},
		{Name: "Coral", Files: Files{"bot.py": python(5), "report.pdf": pdf}},
		{Name: "Crimson", Files: Files{"run": crlf("#!/bin/sh\nexec python3 \"$(dirname \"$0\")/player.py\"\n"), "player.py": crlf(python(6))}},
		{Name: "Cyan", Files: Files{"Bot.java": java}},
		{Name: "Ebony", Files: Files{"bot.zip": Zip(Files{"bot/src/edu/example/Bot.java": "package edu.example;\n\n" + java, "bot/README.md": "Ours.\n"})}},
		{Name: "Fuchsia", Files: Files{"Makefile": crlf("bot: bot.cpp\n\t$(CXX) -O1 -o bot bot.cpp\n"), "bot.cpp": strings.ReplaceAll(c, "char *", "const char *")}},
		{Name: "Gold", Files: Files{"bot.tar.gz": TarGz(Files{"bot/go.mod": "module bot\n\ngo 1.20\n", "bot/main.go": golang})}},
		{Name: "Indigo", Files: Files{"crate.zip": Zip(Files{
			"crate/Cargo.toml": "[package]\nname = \"bot\"\nversion = \"0.1.0\"\nedition = \"2021\"\n", "crate/src/main.rs": rust,
			"crate/target/CACHEDIR.TAG": "Signature: 8a477f597d28d172789f06886806bc55\n", "crate/target/debug/bot": "\xcf\xfa\xed\xfe",
		})}},
		{Name: "Ivory", Files: Files{"bot.js": javascript}},
		{Name: "Jade", Files: Files{"bot.sh": crlf(shell)}},
		{Name: "Khaki", Files: Files{"Untitled.ipynb": string(notebook)}},
		{Name: "Lilac", Files: Files{"main.py": python(7), "requirements.txt": "# only for our plots\nan-invented-package==1.0\n"}},
		{Name: "Lime", Files: Files{"main.py": "import strategy\n\nstrategy.main()  # fixed\n", "strategy.py": python(8)}, Earlier: Files{"main.py": crashes, "strategy.py": crashes}},
		{Name: "Maroon", Files: Files{"bot.c": strings.Replace(c, "fflush(stdout);", "fflush(stdout)", 1)}, Broken: true},
		{Name: "Mauve", Files: Files{"my_bot.py": string(starter)}},
		{Name: "Navy", Files: Files{"my_bot.py": python(1)}}, // Amber's
		{Name: "Ochre", Files: Files{"bot.c": c}},
		{Name: "Olive", Files: Files{"main.py": python(10)}, Late: true},
		{Name: "Peach", Files: Files{"outer.zip": Zip(Files{"hand-in/inner.zip": Zip(Files{`code\bot.py`: python(0)}), "hand-in/report.pdf": pdf})}},
		{Name: "Plum", Files: Files{"report.pdf": pdf, "notes.txt": "The code is on my laptop.\n"}, Broken: true},
		{Name: "Rosé", Files: Files{"bot.go": golang}},
		{Name: "Teal", Files: Files{"bot.zip": Zip(Files{"main.py": python(2), "../outside.py": crashes})}, Broken: true},
	}
}

// Zip packs files.
func Zip(files Files) string {
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	for _, path := range slices.Sorted(maps.Keys(files)) {
		header := &zip.FileHeader{Name: strings.TrimSuffix(path, "@"), Method: zip.Deflate}
		if header.Name != path {
			header.SetMode(fs.ModeSymlink | 0o777)
		}
		w, err := archive.CreateHeader(header)
		check(err)
		w.Write([]byte(files[path])) // Close reports errors
	}
	check(archive.Close())
	return out.String()
}

// TarGz packs files.
func TarGz(files Files) string {
	var out bytes.Buffer
	packed := gzip.NewWriter(&out)
	archive := tar.NewWriter(packed)
	for _, path := range slices.Sorted(maps.Keys(files)) {
		if name, isLink := strings.CutSuffix(path, "@"); isLink {
			check(archive.WriteHeader(&tar.Header{Name: name, Typeflag: tar.TypeSymlink, Linkname: files[path]}))
			continue
		}
		check(archive.WriteHeader(&tar.Header{Name: path, Mode: 0o644, Size: int64(len(files[path]))}))
		archive.Write([]byte(files[path]))
	}
	check(archive.Close())
	check(packed.Close())
	return out.String()
}

func check(err error) {
	if err != nil {
		panic(err) // the class is fixed, and is made in memory
	}
}
