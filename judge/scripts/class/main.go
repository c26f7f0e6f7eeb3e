// Class writes an invented class into a folder: each course site's download,
// two gradebooks, and one more team's late work.
//
//	go run ./judge/scripts/class FOLDER
package main

import (
	"log"
	"os"
	"path/filepath"

	"botarena/judge/internal/testkit/class"
)

func main() {
	log.SetFlags(0)
	if len(os.Args) != 2 {
		log.Fatal("usage: go run ./judge/scripts/class FOLDER")
	}
	teams := class.Teams()
	files := class.Gradebooks(teams, 1)
	for site, download := range class.Downloads(teams, 1) {
		files[site+".zip"] = class.Zip(download)
	}
	files["late.zip"] = class.Zip(class.Files{"Team Absent_5026_assignsubmission_file/bot.py": teams[0].Files["my_bot.py"] + "# late\n"})
	if err := os.MkdirAll(os.Args[1], 0o777); err != nil {
		log.Fatal(err)
	}
	for name, content := range files {
		if err := os.WriteFile(filepath.Join(os.Args[1], name), []byte(content), 0o666); err != nil {
			log.Fatal(err)
		}
	}
}
