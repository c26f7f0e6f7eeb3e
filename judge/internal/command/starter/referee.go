package starter

import (
	"embed"
	"io/fs"
	"strings"

	"botarena/judge/internal/bot/adapter/kit"
	"botarena/schema"
)

// Referee is a path within the folder that WriteReferee fills.
const Referee = "referee.py"

//go:embed referee/arena.yaml referee/referee.py referee/bots/*.py
var smallGame embed.FS

// WriteReferee is Write for the Python kit, and a small game that is made with it.
func WriteReferee(dir string) (Result, error) {
	files := []file{{kit.File, kit.Source}, {"arena.schema.json", schema.Arena}}
	fs.WalkDir(smallGame, "referee", func(path string, _ fs.DirEntry, _ error) error {
		if content, err := smallGame.ReadFile(path); err == nil { // a folder has none
			files = append(files, file{strings.TrimPrefix(path, "referee/"), string(content)})
		}
		return nil
	})
	var result Result
	err := result.write(dir, files)
	return result, err
}
